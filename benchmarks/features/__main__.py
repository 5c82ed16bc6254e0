"""Times every feature through the library, the command line and the browser, small and large."""

import sys
from collections import defaultdict
from pathlib import Path

from benchmarks import common
from benchmarks.features import in_browser, in_library, on_command_line
from benchmarks.features.inputs import N_LARGE, large_inputs, small_inputs
from clustering import CRITERIA, compile_kernels

INTERFACES = {"library": in_library, "command": on_command_line, "browser": in_browser}


def main() -> None:
    arguments = common.parser(__doc__)
    arguments.add_argument("--only", choices=INTERFACES)
    arguments.add_argument(
        "--real", action="store_true", help="make the large input of real articles"
    )
    arguments.add_argument("--size", type=int, default=N_LARGE, help="articles in the large input")
    options = arguments.parse_args()
    names = [options.only] if options.only else [*INTERFACES]
    for criterion in CRITERIA:
        compile_kernels(criterion)
    seconds: defaultdict[str, dict[tuple[str, int], float]] = defaultdict(dict)
    with common.scratch_home() as folder:
        sizes = (
            small_inputs(options.data, Path(folder, "small")),
            large_inputs(options.data, Path(folder, "large"), options.size, is_real=options.real),
        )
        for size, inputs in enumerate(sizes):
            for name in names:
                with common.scratch_home():
                    # A step runs before the next is made, so each finds what the earlier left.
                    for feature, work in INTERFACES[name].steps(inputs):
                        taken = seconds[feature][name, size] = common.median_seconds(work, 1)
                        print(f"{name}, {feature}: {taken:.2f} s", file=sys.stderr)
    columns = [(name, size) for name in names for size in (0, 1)]
    common.heading("Seconds", *(f"{name}, {('small', 'large')[size]}" for name, size in columns))
    for feature, timings in seconds.items():
        common.row(feature, *(f"{timings[key]:.2f}" if key in timings else "" for key in columns))


if __name__ == "__main__":
    main()
