"""Digits are true whatever mode another library has left the processor in.

Each test has a process of its own, since threads keep the mode that they start with.
"""

import json
import platform
import subprocess
import sys
from decimal import Decimal

import pytest

# glibc's `fenv_t` on x86-64 has the control register of SSE in its last four bytes.
pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64" or platform.libc_ver()[0] != "glibc", reason="it sets the mode through glibc"
)

SCRIPT = """
import ctypes, json, sys
from fractions import Fraction
import numpy as np
import pinsker

def set_mode(bits):
    libm, environment = ctypes.CDLL("libm.so.6"), (ctypes.c_uint32 * 8)()
    libm.fegetenv(environment)
    environment[7] = environment[7] & ~0xE040 | bits
    libm.fesetenv(environment)

half, tiny = np.float32([0.5, 0.5]), np.float32([1, 1e-40])
weights = 1 + np.arange(40_000) / 7
near = weights * (1 + 1e-9 * np.sin(weights))
calls = [
    ("KL", half, tiny, False),
    ("KL", half, tiny, True),
    ("KL", [0.5, 0.5], [1.0, 1e-310], False),
    ("KL", np.ones(300), np.append(np.ones(299), 1e-310), True),
    ("H(P)-log(RMIN)", np.append(np.ones(299), 1e-310), np.ones(300), True),
    ("KL", [0.5, 0.5], [Fraction(1), 1e-310], True),
    ("KL", [0.5, 0.5], [Fraction(1), tiny[1]], True),
    ("TV", [1.0, -0.0], [0.25, 0.75], False),
    ("ALPHA(1/2)", weights, near, True),
]
found = []
for mode in [int(sys.argv[1]), 0]:
    set_mode(mode)
    values = [pinsker.eval(text, p, q, normalize=normalize, digits=12) for text, p, q, normalize in calls]
    found.append([[str(value.lo), str(value.hi)] for value in values])
print(json.dumps(found))
"""

FLUSH_SUBNORMALS, DOWNWARD, UPWARD, TOWARD_ZERO = 0x8040, 0x2000, 0x4000, 0x6000


def enclosures(mode):
    """In this mode, and then back in the standard one."""
    ran = subprocess.run([sys.executable, "-c", SCRIPT, str(mode)], capture_output=True, text=True, check=True)
    return [[tuple(map(Decimal, ends)) for ends in values] for values in json.loads(ran.stdout)]


@pytest.fixture(scope="module")
def standard():
    values = enclosures(0)[0]
    # It is (log(1/2) + log(1/(2q)))/2, where q is the float32 that is nearest to 1e-40.
    assert float(values[0][0]) == pytest.approx(45.3585, abs=1e-4)
    return values


@pytest.mark.parametrize("mode", [FLUSH_SUBNORMALS, DOWNWARD, UPWARD, TOWARD_ZERO])
def test_the_mode_changes_no_digit_and_leaves_no_trace(mode, standard):
    during, afterwards = enclosures(mode)
    assert afterwards == standard
    for (lo, hi), (true_lo, true_hi) in zip(during, standard, strict=True):
        assert lo <= true_hi and true_lo <= hi and hi - lo <= hi * Decimal("1e-11")
