import ctypes
import sys
from importlib import import_module

READER = """
import far_constants
from far_constants import BY_NAME
from theorycheck.formulas.native import helper, native

@helper
def inner():
    return BY_NAME

@native()
def figure():
    return inner() + far_constants.BY_MODULE[0]
"""


def test_compiled_code_follows_constants_from_other_files(tmp_path, monkeypatch):
    (tmp_path / "far_reader.py").write_text(READER)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def figure(by_name, by_module):
        (tmp_path / "far_constants.py").write_text(
            f"BY_NAME, BY_MODULE = {by_name}, ({by_module},)"
        )
        for name in "far_reader", "far_constants":
            monkeypatch.delitem(sys.modules, name, raising=False)
        return ctypes.CFUNCTYPE(ctypes.c_double)(import_module("far_reader").figure.address)()

    assert [figure(1.0, 10.0), figure(2.0, 10.0), figure(2.0, 20.0)] == [11, 12, 22]
