"""Which effects the city model reads, and what the server names when it asks about each.

An effect whose requirements speak of something that the question does not name never applies, so
the question decides which requirements can count. Every effect type of Freeciv 3.0 to 3.2 is
either listed with its question or known to leave a city's figures alone. Any other is reported.
"""

from typing import NamedTuple

from freeciv_tms.game import Game


class Question(NamedTuple):
    city: bool = False
    tile: bool = False
    output: bool = False


def _asked(question: Question, types: str) -> dict[str, Question]:
    return dict.fromkeys(types.split(), question)


TILE_EFFECTS = {
    **_asked(Question(city=True, tile=True), "Irrigation_Pct Mining_Pct Tile_Workable"),
    **_asked(
        Question(city=True, tile=True, output=True),
        """Output_Add_Tile Output_Inc_Tile Output_Inc_Tile_Celebrate Output_Per_Tile
        Output_Penalty_Tile Output_Tile_Punish_Pct""",
    ),
}

CITY_EFFECTS = {
    **_asked(
        Question(),
        """City_Unhappy_Size Empire_Size_Base Empire_Size_Step Fanatics Shield2Gold_Factor
        Unhappy_Factor""",
    ),
    **_asked(Question(output=True), "Upkeep_Factor"),
    **_asked(Question(city=True), "Upkeep_Free Building_Build_Cost_Pct Building_Buy_Cost_Pct"),
    **_asked(
        Question(city=True, output=True),
        """Output_Bonus Output_Bonus_2 Output_Bonus_Absolute Output_Waste Output_Waste_Pct
        Output_Waste_By_Distance Output_Waste_By_Rel_Distance Specialist_Output Surplus_Waste_Pct
        Surplus_Waste_Pct_By_Rel_Distance Unit_Upkeep_Free_Per_City""",
    ),
    **_asked(
        Question(city=True, tile=True),
        """Enemy_Citizen_Unhappy_Pct Force_Content Gov_Center Growth_Food Happiness_To_Gold
        Health_Pct Impr_Upkeep_Reduction Make_Content Make_Content_Mil Make_Content_Mil_Per
        Make_Happy Martial_Law_Each Martial_Law_Max No_Unhappy Pollu_Pop_Pct Pollu_Pop_Pct_2
        Pollu_Prod_Pct Rapture_Grow Size_Adj Size_Unlimit Trade_Route_Pct Traderoute_Pct
        Unit_Build_Cost_Pct Unit_Buy_Cost_Pct""",
    ),
}

# These act on units, diplomacy or research, or on a city only when the turn changes.
_ELSEWHERE = """
    Action_Odds_Pct Action_Resist_Pct Action_Success_Actor_Move_Cost Action_Success_Target_Move_Cost
    Activity_Time Airlift Any_Government Attack_Bonus Border_Strength_Pct Border_Vision
    Building_Saboteur_Resistant Capital_City Casus_Belli_Caught Casus_Belli_Complete
    Casus_Belli_Success City_Build_Slots City_Image City_Radius_Sq City_Vision_Radius_Sq
    Civil_War_Chance Combat_Rounds Conquest_Tech_Pct Culture_Pct Defend_Bonus Enable_Nuke
    Enable_Space Fortify_Defense_Bonus Gain_AI_Love Give_Imm_Tech HP_Regen HP_Regen_2 Has_Senate
    Have_Contacts Have_Embassies Heal_Unit_Pct History Illegal_Action_HP_Cost
    Illegal_Action_Move_Cost Incite_Cost_Pct Infra_Points Inspire_Partisans Irrig_Possible
    Irrig_TF_Possible Maps_Stolen_Pct Max_Rates Max_Stolen_Gold_Pm Max_Trade_Routes Migration_Pct
    Min_HP_Pct Mining_Possible Mining_TF_Possible Move_Bonus National_History National_Performance
    No_Anarchy No_Diplomacy Not_Tech_Source Nuke_Blast_Radius_1_Sq Nuke_Proof Performance
    Popcost_Free Retire_Pct Reveal_Cities Reveal_Map Revolution_Unhappiness SS_Component SS_Module
    SS_Structural Shrink_Food Slow_Down_Timeline Spy_Resistant Stealings_Ignore Tech_Cost_Factor
    Tech_Parasite Tech_Parasite_Pct_Max Tech_Upkeep_Free Thiefs_Share_Pm Trade_Revenue_Bonus
    Transform_Possible Turn_Fragments Turn_Years Unit_Bribe_Cost_Pct Unit_No_Lose_Pop Unit_Recover
    Unit_Shield_Value_Pct Unit_Slots Unit_Vision_Radius_Sq Upgrade_Price_Pct Upgrade_Unit
    User_Effect_1 User_Effect_2 User_Effect_3 User_Effect_4 Veteran_Build Veteran_Combat Victory
    Visible_Walls
"""


def gaps(game: Game) -> tuple[str, ...]:
    """A sentence for each thing in this game that may bear on cities and is not modelled."""
    modelled = [*TILE_EFFECTS, *CITY_EFFECTS]
    unknown = {effect.type for effect in game.ruleset.effects} - {*modelled, *_ELSEWHERE.split()}
    return (
        *(
            f"the effect {type} is left out: it is not known to this release"
            for type in sorted(unknown)
        ),
        *game.unknown_requirements(modelled),
        *(
            f"the trade route of {city.name} to a foreign city is estimated: under"
            " trade_revenue_style SIMPLE it depends on that city's trade, which is not known"
            for city in game.cities.values()
            if game.settings.trade_revenue_style == "SIMPLE"
            and any(r.partner not in game.cities and r.value is None for r in city.trade_routes)
        ),
    )
