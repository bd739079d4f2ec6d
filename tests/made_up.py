"""Small inputs with figures that a test chooses."""
import json
import time

EPOCH = 1_700_000_000  # 2023-11-14 22:13:20 UTC


def stats_csv(rows, *columns):
    """Rows of generation, pause in seconds, and the further columns named."""
    lines = [("generation_number", "collection_time", *columns), *rows]
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


def stored_run(metrics, **keys):
    return {"runtime": "ghc", "metrics": metrics, **keys}


def report(*runs):
    """A stored JSON report, in which each run is an execution unless it says otherwise."""
    return json.dumps({"schema": 1, "runs": runs})


def repeats(metric, values, **keys):
    return report(*(stored_run({metric: value}, **keys) for value in values))


def logcat_line(when, pid, tag, pause_ms=1):
    return (f"{when} {pid} {pid + 9} I {tag}: Background concurrent copying GC freed 2489(15MB) "
            "AllocSpace objects, 1(1028KB) LOS objects, 39% free, 37MB/61MB, "
            f"paused {pause_ms}ms total 100ms\n")


def write(folder, **texts):
    """Writes each text to the file of that name, and returns the paths."""
    folder.mkdir(exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(text)
    return [folder / name for name in texts]


def recording(*executions):
    """Each execution is a dict of pauses and, if it likes, a status and its start in seconds."""
    lines = ["#gcplot-csv,version=1", "run,generation,elapsed,pause"]
    for number, each in enumerate(executions):
        start = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(EPOCH + each.get("start", number)))
        lines += [f"#execution,execution={number},command=python",
                  f"#run,run={number},execution={number},runtime=cpython,time={start}",
                  *(f"{number},gen0,{row / 4},{pause}" for row, pause in enumerate(each["pauses"])),
                  f"#end,run={number},elapsed={len(each['pauses']) / 4}",
                  f"#exit,execution={number},status={each.get('status', 0)}"]
    return "\n".join(lines) + "\n"
