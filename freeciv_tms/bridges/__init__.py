"""experta, pyDatalog and CivRealm."""
