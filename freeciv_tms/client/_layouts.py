"""The layout of each packet that we read or send, for Freeciv 3.0, 3.1 and 3.2.

The facts come from Freeciv's `packets.def` (3.0.6, 3.1.4 and 3.2.6); the names are ours. A layout
lists every field, so that a body must fit it to the byte. A field that is named like one of a
`freeciv_tms.game` class is taken over as it is. The words of a layout are:

    name:type     a field that we use            type      one that we pass over
    *name:type    the key of the delta memory    type*3    three such in a row
    type[6]       an array of six                type[n]   as long as field n says
    type[]        opens with its length          type{}    changes only: (index, value) pairs
    ...@12        only in 3.1 and 3.2            ...@word  only with that optional capability
"""

import functools
import re

import attrs

VERSIONS = (0, 1, 2)

# The optional capabilities that we ask for.
OPTIONS = frozenset(
    {
        "researchclr",  # 3.0 says when a rival's research is hidden again
        "ids32",  # 3.1 numbers cities and units beyond 65,535
        "city-original",  # 3.1 tells who founded a city
        "hap2clnt",  # 3.2 tells how long a city has celebrated, or been in disorder
    }
)

# Each type as a `struct` format, or one for each version. "9s" is a vector of 9 bytes of bits.
FORMS: dict[str, str | tuple[str, str, str]] = {
    "u8": "B",
    "u16": "H",
    "u32": "I",
    "s8": "b",
    "s16": "h",
    "s32": "i",
    "bool": "?",
    "text": "text",
    "bits": "1s",
    "tile": "i",
    "req": "BiB???",  # kind, value, range, survives, present, quiet
    "item": "BB",  # kind, value
    "step": "BBihBb",  # order, activity, target, sub-target, action, direction
    "player": ("B", "H", "H"),
    "city": ("H", "H", "I"),
    "unit": ("H", "H", "I"),
    "unit_type": ("B", "B", "H"),
    "tech": ("B", "B", "H"),
    "small": ("B", "H", "H"),
    "large": ("H", "I", "I"),
    "players": ("20s", "64s", "64s"),
    "extras": ("16s", "16s", "32s"),
    "actions": ("6s", "14s", "16s"),
    "buildings": "25s",
    "classes": "4s",
    "structure": "4s",
    "unit_flags": ("9s", "10s", "10s"),
    "roles": "8s",
    "class_flags": ("3s", "4s", "5s"),
    "building_flags": ("1s", "1s", "2s"),
    "tech_flags": "2s",
    "flags": "3s",
    "causes": ("H", "2s", "2s"),
}
SIZES = {
    "PLAYERS": (160, 512, 512),
    "TECHS": (200, 251, 401),
    "BUILDINGS": (200, 200, 200),
    "ACTIONS": (44, 106, 125),
}

RECEIVED = {
    "finished": (1, ""),
    "password_request": (6, "kind:u8 text:text"),
    "tile": (
        15,
        """*id:tile continent:s16 known:u8 owner:player player worked:city terrain:u8 u8
        extras:extras s8@12 s16@12 text*2""",
    ),
    "game": (
        16,
        """add_to_size_limit:u8 player u8*2 bool*2@12 angry_citizens:u8 base_pollution:s16
        base_tech_cost:small u16@2 u8 radius_sq_city:u16 size_effect:u8 s16 u8 u32 u8 u32 u16*2
        u16@12 celebrate_size_limit:u8 changable_tax:bool u8 nationality:bool bool@2 u16 u8*2 u8
        u32*2 actions@12 u8 bool food_cost:small u32 forced_gold:u8 forced_luxury:u8
        forced_science:u8 u8*2 min_trade_route_val:u8@12 bool@2 u8 u16 world_techs:bool{TECHS} bool
        u32*2 gold_upkeep:u8 bool@2 u32@12 u8 s8 anarchy:s8 granary_food_inc:small
        granary_sizes:small[24] granary_count:u8 wonder_owners:player{BUILDINGS} happy_cost:small u8
        u32 illness_base_factor:u16 illness_min_size:u8 illness_on:bool illness_pollution_factor:u16
        illness_trade_infection:u16 init_city_radius_sq:u8 bool*5 bool*3@12
        low_firepower_badwallattacker:u8@12 low_firepower_pearl_harbour:u8@12
        low_firepower_combat_bonus:u8@12 low_firepower_nonnat_bombard:u8@12 u8*2@12
        centre_minimum:small[6] bool*3 u8 bool u32 s16 phase_mode:u8 bool bool@12 bool*6 u8 u16
        bool*2 u32*2 u32@0 bool@0 u8@12 u8 pooled_research:bool u32 tech_cost:u8 leakage:u8
        tech_upkeep_divider:u16 tech_upkeep:u8 s16 u8*2 u32*2 tired_attack:bool u16 u8 bool*3
        turn:s16 u32 year:s16@0 year:s32@12 bool u8@2 u16 bool bool@0 s16*2@12
        output_granularity:u16@12 u8@12""",
    ),
    "map": (17, "width:u16 height:u16 topology:u8 wrap:u8@2 s16*2@2"),
    "message": (25, "text:text tile:tile event:s16 turn:s16 s16*2"),
    "city_gone": (30, "id:city"),
    "city": (
        31,
        """*id:city tile:tile owner:player original:player@2 original:player@city-original
        size:u8 radius_sq:u8 u8 u8@12
        happy:u8[6] content:u8[6] unhappy:u8[6] angry:u8[6] kinds:u8 specialists:u8[kinds] n:u8@0
        nations:player[n]@0 nationals:u8[n]@0 history:large large price:large
        surplus:s16[6] waste:u16[6]
        s16[6] u16[6] s16[6] usage:s16[6] food:s16 shields:s16 routes:u8 pollution:u16 u16
        making_kind:u8 making:u8 founded:s16 last_built:s16 was_making_kind:u8 was_making:u8
        was_shields:s16 disbanded:u16 caravans:u16 last_surplus:s16
        u8 did_buy:bool did_sell:bool was_happy:bool had_famine:bool@2
        anarchy:u16@hap2clnt rapture:u16@hap2clnt bool walls:u8 s8 u16@12 worklist:item[]
        buildings:buildings bits u8@2 acquired:u8@2 name:text""",
    ),
    "foreign_city": (
        32,
        """*id:city tile:tile owner:player player@2 size:u8 u8 u8@12 occupied:bool walls:u8 bool*2
        s8 buildings:buildings name:text""",
    ),
    "city_name": (44, "unit name:text"),
    "citizens": (46, "*id:city n:u8 nations:player[n] nationals:u8[n]"),
    "player_gone": (50, "id:player"),
    "player": (
        51,
        """*id:player name:text text bool score:s32 bool*2 government:s8 target_government:s8
        embassies:bool[PLAYERS]@01 embassies:players@2 u8 style:u8 s8 nation:s16 team:player bool
        bool s16 turns_alive:s16 alive:bool s16@2 gold:s32 tax:u8 science:u8 luxury:u8 u32@12
        tech_upkeep:u16 u16
        bool revolution_finishes:s16 skill:u8 barbarian:u8 vision:players players@2
        history:large large love:s16[PLAYERS] bool*2 u8*3 flag_bits:bits wonders:s32{BUILDINGS}
        n:u8 multipliers:s32[n] s32[n] s16[n]@12""",
    ),
    "relation": (
        59,
        "*id:u32 player:player other:player state:u8 turns_left:u16 grievance:u8 contact:u16",
    ),
    "research": (
        60,
        """*id:u8 u32 future:u16 researching:tech cost:u32 bulbs:s32 goal:tech s32
        inventions:text""",
    ),
    "unit_gone": (62, "id:unit"),
    "unit": (
        63,
        """*id:unit owner:player player tile:tile facing:s8 home:city u8[6] veteran:u8
        agent:bool@0 agent:u8@12 bool*2 carried:bool done:bool bool born:s16@2 s16@2 type:unit_type
        carrier:unit s8 moves:large hp:u8 fuel:u8 progress:u16 u16 goal:tile activity:u8 target:s8
        u8 s8*2 has_orders:bool n:u16 u16 bool*2 u8[n]@0 s8[n]@0 u8[n]@0 s16[n]@0 u8[n]@0 step[n]@12
        u8 tile""",
    ),
    "foreign_unit": (
        64,
        """*id:unit owner:player tile:tile s8 type:unit_type veteran:u8 bool carried:bool hp:u8
        activity:u8 target:s8 carrier:unit use:u8 city""",
    ),
    "research_gone": (66, "id:u8"),
    "price": (85, "unit:unit s32 gold:u32 action:u8 bool@0 u8@12"),
    "ping": (88, ""),
    "odds": (90, "unit:unit victim:unit city:city tile s8@12 bool@0 u8@12 odds:u16[ACTIONS]"),
    "talks_opened": (96, "rival:player player"),
    "talks_closed": (98, "rival:player player"),
    "clause_added": (100, "rival:player giver:player kind:u8 value:u32"),
    "clause_dropped": (102, "rival:player giver:player kind:u8 value:u32"),
    "signatures": (104, "rival:player ours:bool theirs:bool"),
    "connection": (115, "*id:s16 used:bool bool observer:bool player:player u8 user:text text*2"),
    "phase": (126, "phase:s16"),
    "thaw": (131, ""),
    "spaceship": (
        137,
        """*id:player stage:u8 structurals:u8 components:u8 modules:u8 fuel:u8 propulsion:u8
        habitation:u8 life_support:u8 solar_panels:u8 launched:s16@0 launched:s32@12 u32*2 structure
        u32*2 success:u32 travel:u32""",
    ),
    "setting_name": (165, "*id:u16 name:text text*2 u8"),
    "switch": (166, "*id:u16 bool*3 u8 value:bool bool"),
    "number": (167, "*id:u16 bool*3 u8 value:s32 s32*3"),
    "choice": (169, "*id:u16 bool*3 u8 value:s8 s8 n:s8 names:text[n] text[n]"),
    "flags": (170, "*id:u16 bool*3 u8 value:u16 u16 n:u8 names:text[n] text[n]"),
    "achieved": (238, "id:u8 gained:bool bool"),
    "route": (249, "city:city index:u8 partner:city value:u16 direction:u8 good:u8"),
    "counters": (514, "*id:city n:u8 values:s32[n]"),
}

FLAG = "id:u8 name:text text"
RULES = {
    "control": (155, "u16*20 u16*2@12 text*3 bool name:text text text@12 u16@01 u32@2 u16@2"),
    "unit_type": (
        140,
        """id:unit_type text name:text text*6 text@2 class_id:u8 cost:u16 pop_cost:u8 attack:u8
        defense:u8 move_rate:large tech:tech@01 building:u8@0 government:s8@0 r:u8@12
        needs:req[r]@12 vision_sq:u16 capacity:u8 hp:u8 firepower:u8 successor:u8 u8*2 fuel:u8
        happy_cost:u8 keep:u8[6] u16 u8*2@0 n:u8 ranks:text[n] power:u16[n] pace:large[n] u8[n]*2 u8
        city_size:u8 u8 u8@12 carries:classes reaches:classes classes*2 layer:u8@12 text
        flag_bits:unit_flags role_bits:roles bool@12""",
    ),
    "basics": (
        141,
        """default_specialist:u8 t:u8 tech[t] b:u8 u8[b] n:u8 ranks:text[n] power:u16[n]
        pace:large[n] u8[n]*2 u8*3""",
    ),
    "specialist": (142, "id:u8 text name:text text*3 r:u8 reqs:req[r] text"),
    "tech": (
        144,
        """id:tech root:tech r:u8 reqs:req[r] u8 removed:bool flag_bits:tech_flags centibulbs:u32
        u32 text name:text text*3""",
    ),
    "government": (145, "id:s8 r:u8 reqs:req[r] text name:text text*3 text*3@2"),
    "movement": (
        146,
        """ocean_reclaim_requirement:u8 land_channel_requirement:u8 thaw_requirement:u8
        freeze_requirement:u8 u8*2 move_fragments:large igter_cost:large bool bool@12 text*2""",
    ),
    "nation_groups": (147, "n:u8 names:text[n] bool[n]"),
    "nation": (
        148,
        """*id:s16 text*2 name:text text*4 u8 l:u8 text[l] bool[l] bool u8 s:u8 u8[s] g:u8
        groups:u8[g] s8 t:u8 tech[t] u:u8 unit_type[u] b:u8 u8[b]""",
    ),
    "building": (
        150,
        """id:u8 genus:u8 text name:text text*2 text@2 r:u8 reqs:req[r] o:u8 obsolete_by:req[o]
        cost:u16 upkeep:u8 u8 flag_bits:building_flags text*3 text@2""",
    ),
    "terrain": (
        151,
        """id:u8 terrain_class:u8 flag_bits:flags natives:classes text name:text text*2 text@2
        move_cost:u8@01 move_cost:u16@2 defense_pct:s16 output:u8[6] n:u8 resource_ids:u8[n] u8[n]@2
        road_share:u16[6] base_time:u8 road_time:u8 cultivate:u8 cultivate_time:u8@12 plant:u8@12
        plant_time:u8@12 irrigation_food:u8 irrigation_time:u8 plant:u8@0 mining_shields:u8
        mining_time:u8 s16 transform:u8 transform_time:u8 u8@12 pollution_time:u8@01
        fallout_time:u8@01 u8 x:u8@2 cleaning_times:u8[x]@2 u8*3 text""",
    ),
    "unit_class": (
        152,
        "id:u8 text name:text large u8 u8@0 off_ground:u16 flag_bits:class_flags text",
    ),
    "base": (153, "id:u8 u8 s8 vision_sq:s8 s8 flag_bits:bits@0 s8@12"),
    "effect": (175, "type:u8 value:s32 scaled:bool multiplier:u8 r:u8 reqs:req[r]"),
    "resource": (177, "id:u8 output:u8[6]"),
    "road": (
        220,
        """id:u8 u8@12 r:u8 first_reqs:req[r] move_cost:s16 move_mode:u8 constant:u16[6]
        increment:u16[6] bonus:u16[6] u8 integrates:extras flag_bits:bits""",
    ),
    "bonus": (228, "unit_type:unit_type flag:u8 type:u8 value:u8@0 value:s16@12 bool"),
    "route_kind": (227, "id:u8 percent:u16 u8*2"),
    "extra": (
        232,
        """id:u8 text name:text kind:u8 cause_bits:causes removals:bits text*7 text@2 r:u8
        needs:req[r] m:u8 removal_needs:req[m] u16 a:u8 req[a] u16 d:u8 req[d] visibility:tech
        buildable:bool
        bool build_time:u8 build_time_factor:u8 removal_time:u8 removal_time_factor:u8 u16@12
        defense_pct:u8 hides:u8
        natives:classes flag_bits:flags extras bridges:extras@12 clashes:extras
        no_aggression:s8@2 text""",
    ),
    "enabler": (235, "action:u8 a:u8 actor:req[a] t:u8 target:req[t]"),
    "action_aim": (
        246,
        """action:u8 text bool u8@12 bits@12 bool@12 u8 target:u8 sub_target:u8@12 least:s32
        most:s32 actions""",
    ),
    "multiplier": (
        243,
        """id:u8 start:s32 stop:s32 step:u32 default:s32 offset:s32 factor:s32 u16@12 text name:text
        r:u8@12 req[r]@12 text""",
    ),
    "good": (
        248,
        "id:u8 text name:text r:u8 reqs:req[r] from_pct:u16 to_pct:u16 u16 flag_bits:bits text",
    ),
    "counter": (513, "text name:text text u32 checkpoint:u32 u8*2"),
    "achievement": (233, "id:u8 text name:text u8 bool u16"),
    "style": (239, "id:u8 text name:text"),
    "building_flag": (20, FLAG),
    "extra_flag": (226, FLAG),
    "unit_flag": (229, FLAG),
    "class_flag": (230, FLAG),
    "terrain_flag": (231, FLAG),
    "tech_flag": (234, FLAG),
}

SENT = {
    "password": (7, "password:text"),
    "ready": (11, "player:player ready:bool"),
    "say": (26, "text:text"),
    "sell": (33, "city:city building:u8"),
    "buy": (34, "city:city"),
    "produce": (35, "city:city kind:u8 value:u8"),
    "worklist": (36, "city:city items:item[]"),
    "leave_tile": (37, "city:city tile:tile"),
    "work_tile": (38, "city:city tile:tile"),
    "retrain": (39, "city:city old:u8 new:u8"),
    "refresh": (42, "city:city"),
    "suggest_name": (43, "unit:unit"),
    "end_phase": (52, "turn:s16"),
    "rates": (53, "tax:u8 luxury:u8 science:u8"),
    "revolt": (54, "government:s8"),
    "study": (55, "tech:tech"),
    "aim": (56, "tech:tech"),
    "route_unit": (
        73,
        """unit:unit start:tile n:u16 bool*2 orders:u8[n]@0 directions:s8[n]@0 activities:u8[n]@0
        sub_targets:s16[n]@0 actions:u8[n]@0 steps:step[n]@12 goal:tile""",
    ),
    "automate": (74, "unit:unit agent:u8@12"),
    "load": (75, "unit:unit carrier:unit tile:tile"),
    "unload": (76, "unit:unit carrier:unit"),
    "ask_price": (82, "unit:unit target:s32 action:u8 bool@0 quietly:u8@12"),
    "act": (84, "unit:unit target:s32 sub_target:s16 name:text action:u8"),
    "ask_odds": (87, "unit:unit victim:unit tile:tile extra:s8@12 bool@0 quietly:u8@12"),
    "pong": (89, ""),
    "open_talks": (95, "rival:player"),
    "leave_talks": (97, "rival:player"),
    "add_clause": (99, "rival:player giver:player kind:u8 value:u32"),
    "sign": (103, "rival:player"),
    "cancel_pact": (105, "rival:player kind:u8"),
    "launch": (135, ""),
    "activity": (222, "unit:unit activity:u8 target:s8"),
    "heartbeat": (254, ""),
}

WORD = re.compile(
    r"(?P<key>\*)?((?P<name>\w+):)?(?P<type>\w+)(\[(?P<count>\w*)\]|\{(?P<sparse>\w+)\})?"
    r"(\*(?P<times>\d+))?(@(?P<only>[\w-]+))?"
)


@attrs.frozen
class Dialect:
    """What two ends have agreed to speak: the minor version, and optional capabilities."""

    minor: int
    options: frozenset[str] = frozenset()


@attrs.frozen
class Field:
    name: str  # empty if we pass over it
    form: str
    count: int | str | None = None  # a number, an earlier field, or "" if it opens with its own
    sparse: int = 0  # the index that closes a list of changes

    @property
    def in_mask(self) -> bool:
        return self.form == "?" and self.count is None


@attrs.frozen
class Layout:
    name: str
    number: int
    key: Field | None
    fields: tuple[Field, ...]
    filed_by: str | None = None  # the field that tells its things apart, if that is not a key

    @property
    def mask_size(self) -> int:
        return (len(self.fields) + 7) // 8


@functools.cache
def layouts(dialect: Dialect) -> dict[str, Layout]:
    """Every layout of a dialect, by our name for its packet."""
    return {
        name: _parse(name, number, words, dialect)
        for name, (number, words) in (RECEIVED | RULES | SENT).items()
    }


def _parse(name: str, number: int, words: str, dialect: Dialect) -> Layout:
    key, filed_by, fields = None, None, []
    for text in words.split():
        word = WORD.fullmatch(text)
        assert word, text
        only = word["only"]
        if only and not (str(dialect.minor) in only if only.isdigit() else only in dialect.options):
            continue
        field = _field(word, dialect.minor)
        if word["type"] in ("city", "unit") and "ids32" in dialect.options:
            # The longer id is no key: such a packet is coded against the last of its type.
            fields.append(attrs.evolve(field, form="I"))
            filed_by = field.name if word["key"] else filed_by
        elif word["key"]:
            key = field
        else:
            fields += [field] * int(word["times"] or 1)
    return Layout(name, number, key, tuple(fields), filed_by)


def _field(word: re.Match[str], minor: int) -> Field:
    forms = FORMS[word["type"]]
    field = Field(word["name"] or "", forms if isinstance(forms, str) else forms[minor])
    if word["sparse"]:
        size = SIZES[word["sparse"]][minor]
        return attrs.evolve(field, count=size, sparse=size if minor >= 2 else 255)
    count = word["count"]
    if count in SIZES:
        return attrs.evolve(field, count=SIZES[count][minor])
    return attrs.evolve(field, count=int(count) if count and count.isdigit() else count)
