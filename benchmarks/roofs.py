"""Times the roof metrics, remedies and the inspector on simulated scenes: `python -m benchmarks.roofs [PEER_PYTHON]`.

PEER_PYTHON is the interpreter of an environment that has the organisers' `hoho2025`. The window needs a display.
"""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from functools import partial
from importlib.resources import files
from pathlib import Path

import numpy as np
import psutil

import sketchapp
from sketchapp.roofs.formats.submissions import write_submission
from sketchapp.roofs.remedies.steps import REMEDIES, RemedyStep
from sketchapp.roofs.review import Review
from sketchapp.roofs.study import open_study
from sketchapp.roofs.wireframe import Wireframe

SCENES = 5_000
STEPS = 30
TIMED_REMEDIES = ("weld", "drop-loose", "drop-short", "confidence", "regularise")

# Both sides run this, each in its own interpreter.
TIMER = """
import json, sys, time
import numpy as np
from {module} import hss
cases = [[np.array(part) for part in case] for case in json.load(sys.stdin)]
hss(*cases[0])
results = []
for case in cases:
    start = time.process_time()
    result = hss(*case)
    results.append((time.process_time() - start, float(result.{score})))
print(json.dumps(results))
"""


def guess(truth: Wireframe, random: np.random.Generator) -> Wireframe:
    prediction = truth.moved(random.normal(truth.vertices, random.uniform(0.05, 0.4)))
    for _ in range(random.integers(len(truth.vertices) // 3)):
        prediction = prediction.without_vertex(random.integers(len(prediction.vertices)))
    for a, b in random.integers(len(prediction.vertices), size=(3, 2)):
        prediction = prediction.with_edge(a, b)
    return prediction


def time_hss(truths: list[Wireframe], peer: str | None) -> None:
    random = np.random.default_rng(0)
    pairs = [(guess(truth, random), truth) for truth in truths * 10]
    cases = json.dumps([[part.tolist() for side in pair for part in (side.vertices, side.edges)] for pair in pairs])

    def run(python: str, module: str, score: str) -> np.ndarray:
        command = [python, "-c", TIMER.format(module=module, score=score)]
        alone = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        return np.array(json.loads(subprocess.check_output(command, input=cases.encode(), env=alone)))

    ours = run(sys.executable, "sketchapp", "score")
    print(f"HSS, mean CPU time of {len(pairs)} pairs   {1e3 * ours[:, 0].mean():.2f} ms")
    if peer:
        theirs = run(peer, "hoho2025.metric_helper", "hss")
        print(f"  hoho2025                        {1e3 * theirs[:, 0].mean():.2f} ms")
        print(f"  ratio                           {theirs[:, 0].sum() / ours[:, 0].sum():.1f}")
        print(f"  largest difference              {np.abs(ours - theirs)[:, 1].max():.1e}")
    start = time.process_time()
    for prediction, truth in pairs:
        sketchapp.wed(prediction.vertices, prediction.edges, truth.vertices, truth.edges)
    print(f"WED                               {1e3 * (time.process_time() - start) / len(pairs):.2f} ms")


def write_scenes(entries: list, folder: Path, count: int = SCENES, clutter: int = 0) -> tuple[Path, Path]:
    """A shard that repeats the sample scenes, views and all, and a submission with a fresh guess for each.

    The first guess also has `clutter` stray vertices, in a chain.
    """
    samples = []
    for entry in entries:
        record, truth = entry.record(), entry.wireframe
        fields = {"wf_vertices": truth.vertices.tolist(), "wf_edges": truth.edges.tolist()}
        members = {"json": json.dumps(fields).encode(), "colmap.zip": record["colmap"]}
        for layer in "gestalt", "ade", "depth":
            members |= {f"{layer}.{cell['path']}.png": cell["bytes"] for cell in record[layer]}
        samples.append((truth, members))
    random, predictions = np.random.default_rng(1), {}
    with tarfile.open(folder / "scenes.tar", "w") as shard:
        for number in range(count):
            truth, members = samples[number % len(samples)]
            predictions[f"{number:011x}"] = guess(truth, random)
            for name, data in members.items():
                info = tarfile.TarInfo(f"{number:011x}.{name}")
                info.size = len(data)
                shard.addfile(info, io.BytesIO(data))
    first, cluttered = next(iter(predictions.items()))
    for point in random.normal(cluttered.vertices.mean(axis=0), 4, (clutter, 3)):
        cluttered = cluttered.with_vertex(point).with_edge(len(cluttered.vertices) - 1, len(cluttered.vertices))
    predictions[first] = cluttered
    sure = {name: random.random(len(prediction.edges)) for name, prediction in predictions.items()}
    write_submission(predictions, folder / "submission.json", extras={"edge_confidence": sure})
    return folder / "submission.json", folder / "scenes.tar"


def time_whole(submission: Path, truth: Path) -> None:
    """A remedy that has a threshold is tried at all of them, on both halves."""
    study = open_study(submission, truth)
    print(f"The whole submission, {len(study.scenes):,} scenes: wall and CPU time on all cores")
    review = Review(study)
    jobs = {name: partial(review.try_in_turn, [RemedyStep.parse(name)]) for name in (*TIMED_REMEDIES, "mend")}
    for title, job in (jobs | {"losses": review.losses}).items():
        start = clocks()
        job()
        print("  {:31} {:.1f} s, {:.1f} CPU".format(title, *(clocks() - start)))


def clocks() -> np.ndarray:
    """The time on the wall, and the processor time of this process and its workers, living or not."""
    family = psutil.Process()
    return np.array([time.perf_counter(), sum(sum(p.cpu_times()[:4]) for p in [family, *family.children(True)])])


def time_window(submission: Path, truth: Path, profile: Path) -> None:
    import gc

    from PySide6.QtCore import QEventLoop, QTimer

    from sketchapp.gui.launch import make_application
    from sketchapp.gui.roofs.messages import Request
    from sketchapp.gui.shell.profile import Profile
    from sketchapp.gui.shell.window import MainWindow
    from sketchapp.gui.shell.workspaces import INSPECTOR

    application = make_application()
    window = MainWindow(Profile(profile))
    window.show()
    inspector = window.show_workspace(INSPECTOR)
    state, table = inspector.state, inspector.overview.table
    gc.freeze()
    memory, pauses = [], []
    sampler = QTimer(interval=500)
    family = psutil.Process()
    sampler.timeout.connect(lambda: memory.append([p.memory_info().rss for p in [family, *family.children(True)]]))
    sampler.start()

    def until(done) -> None:
        while not done():
            before = time.thread_time()
            application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            pauses.append(time.thread_time() - before)
        application.processEvents()  # to paint

    def step() -> np.ndarray:
        start = clocks()
        table.step(1)
        until(lambda: state.is_settled)
        drawn = clocks()
        until(lambda: state.scene and all(view.picture for view in inspector.pictures.thumbnails if view.isVisible()))
        return np.array([drawn, clocks()]) - start

    def report_steps(title: str) -> None:
        table.choose(table.scenes.ids[0])
        times = 1e3 * np.array([step() for _ in range(STEPS)])
        for stage, (wall, cpu) in zip(("roofs and costs", "cloud and views"), times.transpose(1, 2, 0), strict=True):
            print(f"  {title}, {stage}: {np.median(wall):.0f} ms median, {wall.max():.0f} worst, {cpu.mean():.0f} CPU")

    start = clocks()

    def report(title: str) -> None:
        print("  {:31} {:.1f} s, {:.1f} CPU".format(title, *(clocks() - start)))

    state.open(Request((submission,), (truth,)))
    until(lambda: state.contents.ids)
    print(f"Window, {len(state.contents.ids):,} scenes in {truth.stat().st_size / 1e6:,.0f} MB")
    report("first rows after")
    until(lambda: not state.opening.busy)
    report("truth read after")
    until(lambda: state.is_settled and state.scene)
    report("first scene after")
    pauses.clear()
    report_steps("step while scoring")
    until(lambda: not state.scoring.busy)
    report("all scored after")
    report_steps("step afterwards")
    print(f"  longest GUI turn, CPU time      {1e3 * max(pauses):.0f} ms")
    print(f"  peak memory of all processes    {max(map(sum, memory)) / 1e6:.0f} MB resident")

    remedies, start = inspector.remedies, clocks()
    inspector.tabs.setCurrentWidget(remedies)
    remedies.list.setCurrentItem(remedies.items[REMEDIES["confidence"]])
    until(lambda: remedies.progress.bar.value() > 0)
    report("cut by confidence: progress")
    remedies.progress.cancel.click()
    start = clocks()
    remedies.list.itemClicked.emit(remedies.list.currentItem(), 0)
    until(lambda: remedies.trial)
    report("cancelled, and run to its end")
    print(f"  peak memory with remedies       {max(map(sum, memory)) / 1e6:.0f} MB resident")
    window.close()


def main() -> None:
    entries = list(open_study(None, Path(str(files("sketchapp.resources") / "roofs/scenes.parquet"))).scenes.values())
    time_hss([entry.wireframe for entry in entries], next(iter(sys.argv[1:]), None))
    with tempfile.TemporaryDirectory() as folder:
        inputs = write_scenes(entries, Path(folder))
        if os.environ.get("DISPLAY") or sys.platform != "linux":
            time_window(*inputs, Path(folder))
        time_whole(*inputs)


if __name__ == "__main__":
    main()
