"""How each kind of action becomes orders."""
