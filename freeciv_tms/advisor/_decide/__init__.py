"""From believed plans to ranked proposals, and a choice among them."""
