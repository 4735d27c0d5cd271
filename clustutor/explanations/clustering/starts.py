"""Where the first centres came from, in words."""

from ...algorithms.clustering.starts import Start
from ...core.arrays import Floats
from ...core.checks import listed
from ...core.dataset import Dataset
from ...core.formula import formula, show, vector
from ...core.working import Block, Table, remark_if
from ..partition import members

DRAWN = {
    "k-means++": "Pick a point at random, then each next with a chance that follows its squared "
    "distance from those picked",
    "farthest": "Pick a point at random, then each time the point farthest from those picked",
    "random": "Pick different points at random",
}


def start_worked(data: Dataset, start: Start, objective: str) -> tuple[str, list[Block]]:
    best = remark_if(start.tries > 1, f"Of {start.tries} such starts, this one ended best.")
    sentence, working = _described(data, start, objective)
    return sentence, [*working, *best]


def _described(data: Dataset, start: Start, objective: str) -> tuple[str, list[Block]]:
    details = start.details
    listing: list[Block] = [
        formula("c_# = #", cluster, vector(centre))
        for cluster, centre in enumerate([] if data.text else start.centres[:8])
    ]
    match start.how:
        case "centres":
            return "Start from the given centres.", listing
        case "points":
            return f"Start from the points {listed(data.named(details['rows']))}.", listing
        case "partition":
            sentence = "Start from the centres of the given clusters."
            return sentence, [*members(data, details["labels"]), *listing]
        case "hierarchical":
            return "Cut Ward's hierarchy into k clusters, and take their centres.", listing
        case "split":
            sentence = f"Repair: split cluster {details['cluster']} with 2-means, and start again."
            return sentence, [_by_cluster(objective, **details)]
        case "disperse":
            cluster = details["cluster"]
            sentence = f"Repair: disperse cluster {cluster} among the others, and start again."
            return sentence, [_by_cluster("rise without it", **details)]
        case "add":
            sentence = (
                f"Repair: add a centre at {data.name(details['row'])}, which at "
                f"{show(details['gap'])} is the point farthest from any centre, and start again."
            )
            return sentence, listing
        case "merge":
            sentence = (
                f"Repair: merge clusters {listed(details['pair'])}, whose centres are "
                f"{show(details['gap'])} apart, and start again."
            )
            return sentence, listing
    names = data.named(details["rows"])
    lines = [
        [f"c{c}", names[c], details["gaps"][c] if c else "", details["chances"][c]]
        for c in range(min(len(names), 8))
    ]
    table = Table(["centre", "point", "distance from those before", "chance"], lines)
    return f"{DRAWN[start.how]}: {listed(names)}.", [table]


def _by_cluster(what: str, cluster: int, values: Floats) -> Table:
    return Table(["cluster", *range(len(values))], [[what, *values]], [(0, cluster + 1)])
