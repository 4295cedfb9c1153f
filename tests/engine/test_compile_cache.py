"""Whatever has happened to the compile cache, a kernel runs. Each test has a cache of its own."""

import numba
import pytest

from gaintree.engine.kernels import compiler
from gaintree.wording.stderr import progress_bar


def share(part, whole):
    return part / whole


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(compiler, "_cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(compiler, "_compiled", {})
    return tmp_path / "cache"


def run_afresh():
    """As a new process would. Says whether the kernel had to be compiled."""
    compiler._compiled.pop(share, None)
    with compiler.watching((heard := []).append):
        assert compiler.compiled(share)(1, 4) == 0.25
    assert heard[-2:] in ([], [True, False])
    return bool(heard)


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda old: b"",
        lambda old: old[: len(old) // 2],
        lambda old: bytes(len(old)),
        lambda old: b"cno\nsuch\n.",
    ],
    ids=["empty", "half", "zeros", "text"],
)
def test_a_damaged_cache_is_compiled_afresh_once(cache, suffix, damage):
    assert [run_afresh(), run_afresh()] == [True, False]
    (file,) = cache.glob(f"*/*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    assert [run_afresh(), run_afresh()] == [True, False]


def test_a_cache_that_cannot_be_made_is_done_without(cache):
    cache.write_text("A file in its place stops root too.")
    assert compiler.needs_compiling(share)
    assert [run_afresh(), run_afresh()] == [True, True]


def test_a_cache_that_cannot_be_read_or_cleared_is_done_without(cache):
    run_afresh()
    (index,) = cache.glob("*/*.nbi")
    index.unlink()
    index.mkdir()
    assert run_afresh()


def test_a_cache_that_fails_while_it_is_written_costs_no_second_compilation(cache):
    kernel = compiler.compiled(share)
    (folder,) = cache.iterdir()
    folder.rmdir()
    heard = []

    def block(now):
        heard.append(now)
        folder.touch()

    with compiler.watching(block):
        assert kernel(1, 4) == 0.25
    assert heard == [True, False]


def test_a_kernels_own_error_leaves_the_cache(cache):
    with pytest.raises(ZeroDivisionError):
        compiler.compiled(share)(1, 0)
    assert not run_afresh()


def test_without_numba_a_kernel_runs_as_plain_python(cache, monkeypatch):
    monkeypatch.setattr(compiler, "HAS_NUMBA", False)
    assert compiler.quickest(share, 10**9) is share
    assert not compiler.needs_compiling(share)


def test_a_command_tells_of_a_compilation_and_not_of_a_load(cache, capsys):
    for times in (1, 0):
        with progress_bar("Growing"):
            run_afresh()
        assert capsys.readouterr().err.count("Compiling the engine") == times


@pytest.mark.parametrize("writable", [True, False])
def test_the_users_numba_settings_stay(cache, monkeypatch, tmp_path, writable):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "theirs"))
    if not writable:
        cache.touch()
    before = dict(vars(numba.config))
    run_afresh()
    assert vars(numba.config) == before
    assert not (tmp_path / "theirs").exists()


def test_code_with_bounds_checks_has_a_cache_of_its_own(monkeypatch):
    monkeypatch.delenv("NUMBA_BOUNDSCHECK", raising=False)
    unchecked = compiler._cache_folder.__wrapped__()
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")
    assert compiler._cache_folder.__wrapped__() != unchecked
