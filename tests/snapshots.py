"""Builds small heap snapshots, in either container."""
import json
import struct
from pathlib import Path

NODE_FIELDS = ["type", "name", "id", "self_size", "edge_count", "trace_node_id", "detachedness"]
JULIA_TYPES = ["synthetic", "jl_task_t", "jl_module_t", "jl_array_t", "object", "String",
               "jl_sym_t", "jl_datatype_t", "jl_svec_t"]
JULIA_EDGES = ["internal", "element", "hidden", "property", "binding"]
V8_TYPES = ["hidden", "array", "string", "object", "code", "closure", "native", "synthetic"]
V8_EDGES = ["context", "element", "property", "internal", "hidden", "shortcut", "weak"]


class Graph:
    """Node 0 is the root. A node's type is a header entry, or an index as the file has it."""

    def __init__(self, node_types=JULIA_TYPES, edge_types=JULIA_EDGES, first_id=4096):
        self.node_types, self.edge_types = list(node_types), list(edge_types)
        self.nodes, self.edges, self.strings = [], [], []
        self.first_id = first_id
        self.node("synthetic", "", 0)

    def string(self, text):
        self.strings.append(text)
        return len(self.strings) - 1

    def node(self, entry, name, size, parent=None, label="field", kind="property"):
        index = entry if isinstance(entry, int) else self.node_types.index(entry)
        node = len(self.nodes)
        self.nodes.append([index, self.string(name), self.first_id + 16 * node, size])
        if parent is not None:
            self.edge(parent, node, label, "element" if isinstance(label, int) else kind)
        return node

    def object(self, name, size, parent=0, label="field", kind="property"):
        return self.node("object", name, size, parent, label, kind)

    def edge(self, source, target, label="field", kind="property"):
        index = label if isinstance(label, int) else self.string(label)
        self.edges.append([self.edge_types.index(kind), index, source, target])

    def module(self, name, parent=0):
        return self.node("jl_module_t", name, 0, parent, "main_module", "internal")

    def bind(self, module, name, value, version="1.12"):
        """Makes value a global variable in the way of that version of Julia."""
        if version == "1.9":
            self.edge(self.object(name, 0, module, "<native>"), value, "value", "internal")
            return
        table = self.node("jl_svec_t", "SimpleVector", 0, module, "bindings", "internal")
        binding = self.object("Core.Binding", 0, table, 0)
        reference = self.object("GlobalRef", 0, binding, "globalref")
        self.edge(reference, module, "mod")
        self.node("jl_sym_t", name, 0, reference, "name")
        if version == "1.10":
            self.edge(binding, value, "value")
        else:
            partition = self.object("Core.BindingPartition", 0, binding, "partitions")
            self.edge(partition, value, "restriction")

    def header(self, fields=NODE_FIELDS):
        return {"meta": {"node_fields": list(fields), "node_types": [self.node_types, "string"],
                         "edge_fields": ["type", "name_or_index", "to_node"],
                         "edge_types": [self.edge_types, "string_or_number", "from_node"]},
                "node_count": len(self.nodes), "edge_count": len(self.edges)}

    def document(self, fields=NODE_FIELDS):
        counts = [0] * len(self.nodes)
        for edge in self.edges:
            counts[edge[2]] += 1
        records = [dict(zip(NODE_FIELDS, [*node, count, 0, 0]))
                   for node, count in zip(self.nodes, counts)]
        return {"snapshot": self.header(fields),
                "nodes": [record[field] for record in records for field in fields],
                "edges": [number for kind, label, _, to in sorted(self.edges, key=lambda e: e[2])
                          for number in (kind, label, to * len(fields))],
                "strings": self.strings}

    def text(self):
        return json.dumps(self.document(), separators=(",", ":"))

    def write(self, path):
        path.write_text(self.text())
        return path

    def stream(self, prefix):
        parts = {"metadata.json": json.dumps({"snapshot": self.header()}).encode(),
                 "nodes": b"".join(struct.pack("=BQQQQB", *node, 0, 0) for node in self.nodes),
                 "edges": b"".join(struct.pack("=BQQQ", *edge) for edge in self.edges),
                 "strings": b"".join(struct.pack("=Q", len(text.encode())) + text.encode()
                                     for text in self.strings)}
        for suffix, content in parts.items():
            Path(f"{prefix}.{suffix}").write_bytes(content)
        return prefix


def shop(sessions, version="1.12", first_id=4096):
    """Shop.SESSIONS: an array of 40 bytes with that many sessions of 24, each with 1000 more."""
    graph = Graph(first_id=first_id)
    array = graph.node("jl_array_t", "Array{Shop.Session{UInt8}, 1}", 40)
    graph.bind(graph.module("Shop"), "SESSIONS", array, version)
    for index in range(sessions):
        session = graph.object("Shop.Session{UInt8}", 24, array, index)
        graph.node("String", f"user-{index}", 1000, session, "user")
    return graph
