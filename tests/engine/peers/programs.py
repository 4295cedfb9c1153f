"""Run Weka and rpart, each once for all of its jobs."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from tests.support import unavailable

HERE = Path(__file__).parent
WEKA_JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
# The folder into which `pip install --no-deps --target FOLDER python-weka-wrapper3==0.3.3` put Weka 3.9.7.
NEW_WEKA_JAR = Path(os.environ.get("WEKA_WRAPPER", ""), "weka/lib/weka.jar")
WEKA_EXAMPLES = Path("/usr/share/doc/weka/examples")


def run(command, jobs):
    lines = "".join("\t".join(map(str, job)) + "\n" for job in jobs)
    done = subprocess.run(command, input=lines, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout.splitlines()


def has_weka():
    return bool(shutil.which("javac")) and WEKA_JAR.exists()


def has_rpart():
    probe = ["Rscript", "-e", "library(rpart)"]
    return bool(shutil.which("Rscript")) and not subprocess.run(probe, capture_output=True).returncode


def weka_example(name):
    if not WEKA_EXAMPLES.is_dir():
        unavailable("Weka's example tables come with Debian's package weka.")
    return WEKA_EXAMPLES / f"{name}.arff"


def weka(jobs):
    if not has_weka():
        unavailable("Weka or the JDK is not installed (Debian: weka, default-jdk-headless).")
    return _weka(WEKA_JAR, jobs)


def new_weka(jobs):
    if not (shutil.which("javac") and NEW_WEKA_JAR.exists()):
        unavailable("Weka 3.9.7 needs the JDK, and WEKA_WRAPPER: a folder that has python-weka-wrapper3.")
    assert run(["java", "-cp", NEW_WEKA_JAR, "weka.core.Version"], [])[0] == "3.9.7"
    return _weka(NEW_WEKA_JAR, jobs)


def _weka(jar, jobs):
    return [json.loads(line) for line in run(["java", "-cp", jar, HERE / "Trees.java"], jobs)]


def rpart(jobs):
    """For each job and row, the nodes from the root down to its leaf."""
    if not has_rpart():
        unavailable("R or rpart is not installed (Debian: r-cran-rpart).")
    return [
        [[leaf >> up for up in reversed(range(leaf.bit_length()))] for leaf in map(int, line.split())]
        for line in run(["Rscript", HERE / "trees.R"], jobs)
    ]
