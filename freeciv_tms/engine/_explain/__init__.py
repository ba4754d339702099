"""Why a fact is believed, is not, or has ceased to be."""
