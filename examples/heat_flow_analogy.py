"""Find what makes heat flow, by analogy with water (Falkenhainer, Forbus and Gentner 1989)."""

from freeciv_tms.learning import Description, match

QUANTITIES = {"pressure", "diameter", "temperature"}

water = Description(
    [
        ("greater", ("diameter", "beaker"), ("diameter", "vial")),
        (
            "cause",
            ("greater", ("pressure", "beaker"), ("pressure", "vial")),
            ("flow", "beaker", "vial", "water", "pipe"),
        ),
        ("liquid", "water"),
    ],
    functions=QUANTITIES,
)
heat = Description(
    [
        ("greater", ("temperature", "coffee"), ("temperature", "ice")),
        ("flow", "coffee", "ice", "heat", "bar"),
        ("liquid", "coffee"),
    ],
    functions=QUANTITIES,
)

best = match(water, heat)[0]
print(best)
print("It suggests:", *best.inferences)
