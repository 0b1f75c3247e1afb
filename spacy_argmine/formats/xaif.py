"""xAIF, the JSON form of the Argument Interchange Format."""

import json

from .graph import Graph

# A relation's node: its type, and its name in AIF's list of schemes.
_SCHEMES = {
    "sup": ("RA", "Default Inference"),
    "exa": ("RA", "Example"),
    "reb": ("CA", "Default Conflict"),
    "und": ("CA", "Default Conflict"),
}


def write(graph: Graph) -> str:
    """An I-node for each unit that argues, whose id is the unit's index plus one."""
    nodes = [
        {"nodeID": str(i + 1), "type": "I", "text": graph.text_of(graph.nodes[i])}
        for i in graph.arguing()
    ]
    outgoing = graph.outgoing()
    first_scheme = len(graph.nodes) + 1
    ids = {edge: str(i) for i, edge in enumerate(graph.edges or (), first_scheme)}
    scheme_of: dict[int, str] = {}  # the RA or CA that a unit leads to
    links = []
    for unit in graph.targets_first():
        for edge in outgoing.get(unit, ()):
            if edge.type == "add":
                scheme = scheme_of[edge.target]
            else:
                scheme = ids[edge]
                type_, name = _SCHEMES[edge.type]
                nodes.append({"nodeID": scheme, "type": type_, "text": name})
                undercut = edge.type == "und"
                aim = scheme_of[edge.target] if undercut else str(edge.target + 1)
                links.append((scheme, aim))
            scheme_of.setdefault(unit, scheme)
            links.append((str(unit + 1), scheme))
    edges = [
        {"edgeID": str(i), "fromID": source, "toID": target}
        for i, (source, target) in enumerate(links, 1)
    ]
    aif = {"nodes": nodes, "edges": edges, "locutions": [], "participants": []}
    document = {"AIF": aif, "text": graph.text}
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n"
