"""Reading heap snapshots: both containers, both runtimes, and damaged files."""
import gzip
import itertools
import json
import struct
from pathlib import Path

import pytest

from harness import SAMPLES, gcplot, metrics, only_run, runs
from snapshots import V8_EDGES, V8_TYPES, Graph, shop

TINY = SAMPLES / "snapshot/tiny.heapsnapshot"
STREAM = SAMPLES / "snapshot/tiny-stream"
PARTS = [".metadata.json", ".nodes", ".edges", ".strings"]


def groups(grouping, *args, stdin=b""):
    run = only_run("--group-by", grouping, "--top", 0, *args, stdin=stdin)
    assert run["group_by"] == grouping and run["groups_complete"]
    return {g["name"]: (g["count"], g["shallow"], g["retained"]) for g in run["groups"]}


def refusal(*args, stdin=b""):
    done = gcplot("report", "--format", "json", *(args or ["-"]), stdin=stdin, status=2)
    assert "snapshot.nodes" not in done.stdout
    return done.stderr


def test_the_tiny_graph_has_the_tree_in_its_readme():
    assert metrics(TINY) == {"snapshot.nodes": 16, "snapshot.edges": 18, "snapshot.size": 1876}
    bases, types = groups("base", TINY), groups("type", TINY)
    assert bases["Main.Entry"] == (3, 72, 37 + 48)
    assert types["Main.Entry{String}"] == (2, 48, 37 + 48)
    assert types["Main.Entry{Int64}"] == (1, 24, 24)
    assert bases["Main.Lost"] == (1, 32, 880)
    assert groups("kind", TINY)["buffer"] == (2, 864, 864)


@pytest.mark.parametrize("suffix", ["", *PARTS])
def test_a_streamed_snapshot_is_named_by_its_prefix_or_any_part(suffix):
    run = only_run(f"{STREAM}{suffix}")
    assert (run["runtime"], run["formats"]) == ("julia", ["julia-stream"])
    assert run["groups"] == only_run(TINY)["groups"]


def test_a_wildcard_or_a_folder_reads_a_streamed_snapshot_once(tmp_path):
    for side, sessions in ("a", 1), ("b", 4):
        (tmp_path / side).mkdir()
        shop(sessions).stream(tmp_path / side / "heap")
    assert len(runs(*sorted(tmp_path.glob("*/heap.*")))) == 2
    done = gcplot("diff", "--format", "json", tmp_path / "a", tmp_path / "b")
    assert len(json.loads(done.stdout)["comparisons"]) == 1 and not done.stderr


def test_keys_may_come_in_any_order():
    document = json.loads(TINY.read_text())
    expected = groups("type", TINY)
    for keys in itertools.permutations(document):
        assert groups("type", stdin=json.dumps({key: document[key] for key in keys})) == expected


def test_the_header_may_come_after_megabytes_of_indented_numbers():
    graph = shop(20_000)
    graph.edges[-2][1] = 2**64 - 1
    text = json.dumps(graph.document(), sort_keys=True, indent=2)
    assert groups("base", stdin=text)["Shop.Session"] == (20_000, 480_000, 20_480_000)


def test_field_positions_come_from_the_header():
    text = json.dumps(shop(3).document(["edge_count", "self_size", "id", "name", "type"]))
    assert groups("base", stdin=text)["Shop.Session"] == (3, 72, 3072)


@pytest.mark.parametrize("name, base", [
    ("Base.Dict{Int64, Shop.Session{UInt8}}", "Base.Dict"),
    ("Shop.Inner.Session", "Shop.Inner.Session"),
    ("NTuple{8, Symbol}", "Tuple"),
    ("typeof(Base.:(!))", "typeof"),
    ('Shop.var"odd{name"{Int64}', 'Shop.var"odd{name"'),
    ('Shop.var"a\\"{b"{Int64}', 'Shop.var"a\\"{b"'),
    ('Shop.var"cut\\', 'Shop.var"cut\\'),
    ("Shop.Größe{Float32}", "Shop.Größe"),
    ("(stack frame)", "(stack frame)"),
])
def test_a_base_type_ends_at_the_first_bracket_outside_quotes(name, base):
    graph = Graph()
    graph.object(name, 8)
    assert groups("base", stdin=graph.text())[base] == (1, 8, 8)


def test_a_type_index_that_wrapped_at_256_is_put_right():
    graph = Graph()
    string, datatype, module = map(graph.node_types.index, ["String", "jl_datatype_t",
                                                            "jl_module_t"])
    graph.node_types += [f"Main.T{index}" for index in range(len(graph.node_types), 600)]
    for index in string, datatype, module, 20:
        graph.node(index, f"Main.T{index + 256}", 100, 0)
    graph.node(string, f"Main.T{string + 256}", 8 + len("Main.T261"), 0)
    graph.edge(graph.node(datatype, f"Main.T{datatype + 256}", 64, 0), 0, "super")
    graph.node(module, f"Main.T{module + 257}", 7, 0)
    assert groups("kind", stdin=graph.text()) == {
        "synthetic": (1, 0, 488), "object": (4, 400, 400), "string": (1, 17, 17),
        "datatype": (1, 64, 64), "module": (1, 7, 7)}
    assert groups("type", stdin=graph.text())["Main.T276"] == (1, 100, 100)


def test_a_binding_of_julia_1_9_is_not_a_type_or_a_buffer():
    graph = Graph()
    graph.bind(graph.module("Base"), "<=", graph.object("Main.X", 8, None), "1.9")
    assert groups("type", stdin=graph.text())["Core.Binding"] == (1, 0, 8)
    assert "buffer" not in groups("kind", stdin=graph.text())


def test_names_may_hold_any_bytes_and_be_long():
    graph = Graph()
    graph.object("Main.\x1b[31mRed\n", 8)
    graph.object("Main.Long" + "x" * 70_000, 8)
    graph.object("Main.BAD", 8)
    text = graph.text().encode().replace(b"BAD", b"\xff\xfe\xc3")
    assert {"Main.\x1b[31mRed\n", "Main.Long" + "x" * 70_000} < set(groups("type", stdin=text))
    report = gcplot("report", "-", stdin=text).stdout
    assert "Red" in report and "\x1b" not in report and len(report) < 5000


def test_v8_has_its_own_kinds_and_edges_that_retain_nothing():
    graph = Graph(V8_TYPES, V8_EDGES)
    window = graph.object("global", 10, 0, "1", "shortcut")
    session = graph.object("Session{odd}", 20, window, "current")
    data = graph.node("array", "(object elements)", 300)
    graph.edge(session, data, 10**6, "hidden")
    graph.edge(window, data, "watch", "weak")
    graph.edge(window, data, "bound", "shortcut")
    run = only_run(stdin=graph.text())
    assert run["runtime"] == "v8"
    assert [(g["name"], g["held"]) for g in run["globals"]] == [("current", 320)]
    assert groups("base", stdin=graph.text()) == {
        "": (1, 0, 330), "global": (1, 10, 330), "Session{odd}": (1, 20, 320),
        "(array)": (1, 300, 300)}


def test_a_snapshot_cut_anywhere_is_refused():
    whole = TINY.read_bytes().rstrip()
    for length in [*range(13, len(whole), 37), len(whole) - 1]:
        assert "cut off" in refusal(stdin=whole[:length])
    assert "cut off" in refusal(stdin=gzip.compress(whole)[:-40])


@pytest.mark.parametrize("path, value, words", [
    (("snapshot", "node_count"), 4_000_000_000, "claims 4000000000 nodes, but there are 16"),
    (("snapshot", "node_count"), 15, "claims 15 nodes, but there are more"),
    (("snapshot", "edge_count"), 2**40, "the limit is 2^32 - 1"),
    (("snapshot", "edge_count"), 19, "claims 19 edges, but there are 18"),
    (("snapshot", "meta", "node_fields", 3), "size", 'lack "self_size"'),
    (("nodes", 4), 1, "the nodes have 17"),
    (("nodes", 4), 2**32 + 2, "have more"),
    (("nodes", 7), 6, "node 1 refers to type 6"),
    (("nodes", 8), 26, "node 1 refers to string 26"),
    (("nodes", 10), 2**63, "too large to be real"),
    (("nodes", 10), -1, "expected a whole number"),
    (("edges", 0), 4, "edge 0 refers to type 4"),
    (("edges", 1), 2**32 + 1, "edge 0 refers to string"),
    (("edges", 2), 16 * 7, "edge 0 refers to node 16"),
    (("edges", 2), 8, "middle of a node"),
    (("edges",), [0, 1], "ends inside a record"),
])
def test_numbers_that_disagree_are_refused(path, value, words):
    document = place = json.loads(TINY.read_text())
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    assert words in refusal(stdin=json.dumps(document))


@pytest.mark.parametrize("suffix", PARTS)
def test_a_missing_or_short_streamed_part_is_named(tmp_path, suffix):
    prefix = shop(3).stream(tmp_path / "p")
    part = Path(f"{prefix}{suffix}")
    part.write_bytes(part.read_bytes()[:-1])
    assert f"{part}: " in refusal(prefix) and "cut off" in refusal(prefix)
    part.unlink()
    assert f"all four of its files: {part}" in refusal(prefix)


@pytest.mark.parametrize("suffix, content, words", [
    (".metadata.json", b"", "did not finish"),
    (".strings", struct.pack("=Q", 2**64 - 4) + b"abc", "runs past the end"),
    (".strings", b"", "refers to string 0"),
    (".edges", struct.pack("=BQQQ", 0, 0, 99, 0), "leaves node 99"),
    (".edges", struct.pack("=BQQQ", 0, 0, 0, 99), "refers to node 99"),
])
def test_a_damaged_streamed_part_is_refused(tmp_path, suffix, content, words):
    prefix = shop(3).stream(tmp_path / "p")
    Path(f"{prefix}{suffix}").write_bytes(content)
    assert words in refusal(prefix)


def test_a_header_alone_says_what_is_missing():
    assert ".nodes" in refusal(stdin=Path(f"{STREAM}.metadata.json").read_bytes())


@pytest.mark.parametrize("line", ['{"snapshot":{"id":3}}', '{"nodes":[1,2],"edges":[]}'])
def test_a_log_that_starts_with_such_keys_is_still_a_log(line):
    (run,) = runs(stdin=f"{line}\nGC: pause 1.00ms. collected 2.000000MB. incr \n")
    assert run["metrics"]["collections"] == 1
