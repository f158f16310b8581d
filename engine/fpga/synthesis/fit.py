"""Synthesises each preset with Yosys, routes the ECP5's with nextpnr, and prints the table of docs/fpga.md.

Exits with 1 if a preset leaves no room for the bus.
"""

import argparse
import json
import math
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from pathlib import Path

FPGA = Path(__file__).resolve().parent.parent
TOOLS = Path(sys.executable).parent
TOP = "ws_accelerator"
# An AXI interconnect takes a few thousand look-up tables and flip-flops, and neither RAM nor multipliers.
MOST_LOGIC = 0.85


@dataclass(frozen=True)
class Use:
    logic: int
    flip_flops: int
    rams: int
    dsps: int


def total(cells: Counter[str], *prefixes: str) -> int:
    return sum(count for name, count in cells.items() if name.startswith(prefixes))


def zynq_use(cells: Counter[str]) -> Use:
    """Counts a whole LUT for each, although Vivado packs small ones in pairs."""
    memory = total(cells, "SRL") + 4 * total(cells, "RAM32M", "RAM64M", "RAM128X", "RAM256X")
    memory += 2 * total(cells, "RAM32X", "RAM64X")
    rams = total(cells, "RAMB36") + math.ceil(total(cells, "RAMB18") / 2)
    return Use(total(cells, "LUT", "INV") + memory, total(cells, "FD"), rams, total(cells, "DSP48"))


def cyclone_use(cells: Counter[str]) -> Use:
    """An ALM is counted as one table of five or six inputs, or two smaller ones; ten make an MLAB of 20 bits."""
    large = total(cells, "MISTRAL_ALUT5", "MISTRAL_ALUT6")
    small = total(cells, "MISTRAL_ALUT", "MISTRAL_NOT", "MISTRAL_MLAB") - large
    dsps = cells["MISTRAL_MUL27X27"] + math.ceil(cells["MISTRAL_MUL18X18"] / 2) + math.ceil(cells["MISTRAL_MUL9X9"] / 3)
    return Use(large + math.ceil(small / 2), cells["MISTRAL_FF"], cells["MISTRAL_M10K"], dsps)


def ecp5_use(cells: Counter[str]) -> Use:
    logic = cells["LUT4"] + 2 * cells["CCU2C"] + 6 * cells["TRELLIS_DPR16X4"]
    return Use(logic, cells["TRELLIS_FF"], total(cells, "DP16KD", "PDPW16KD"), cells["MULT18X18D"])


@dataclass(frozen=True)
class Chip:
    synthesis: str
    use: Callable[[Counter[str]], Use]
    has: Use
    units: tuple[str, str, str, str]


CHIPS = {
    "zynq-7020": Chip(
        "synth_xilinx -family xc7 -noiopad -noclkbuf -nowidelut",
        zynq_use,
        Use(53_200, 106_400, 140, 220),
        ("LUTs", "", "RAMB36", "DSP48"),
    ),
    "de1-soc": Chip(
        "synth_intel_alm -family cyclonev -noflatten -noiopad -noclkbuf",
        cyclone_use,
        Use(32_070, 128_280, 397, 87),
        ("ALMs", "", "M10K", "DSP"),
    ),
    "ecp5-85": Chip(
        "synth_ecp5 -noflatten -nowidelut", ecp5_use, Use(83_640, 83_640, 208, 156), ("LUT4s", "", "EBR", "MULT18")
    ),
}


def run(folder: Path, tool: str, *arguments: str) -> None:
    """These builds of the tools see only the folder that they run in."""
    subprocess.run([TOOLS / f"yowasp-{tool}", "-q", "-l", f"{tool}.log", *arguments], cwd=folder, check=True)


def synthesise(preset: str, folder: Path) -> Use:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(FPGA / "rtl", folder)
    parameters = (FPGA / "presets" / f"{preset}.txt").read_text().split()
    steps = [
        "read_verilog -defer " + " ".join(sorted(file.name for file in folder.glob("*.v"))),
        f"hierarchy -top {TOP} " + " ".join("-chparam " + each.replace("=", " ") for each in parameters),
        CHIPS[preset].synthesis,
        "flatten",
        # No package has pins for the ports that are constant, or that nothing reads.
        "delete -port " + " ".join(f"x:*_a?{name}" for name in ("id", "len", "size", "burst", "cache", "prot")),
        "opt_clean",
        "write_json netlist.json",
        "tee -o cells.json stat -json",
    ]
    run(folder, "yosys", "-p", "; ".join(steps))
    return CHIPS[preset].use(Counter(json.loads((folder / "cells.json").read_text())["design"]["num_cells_by_type"]))


def leave_gaps(netlist: Path) -> None:
    """Fills every other row of logic with idle tables.

    Left alone, nextpnr packs the wide multiplexers so tightly that its router never finishes, and it has no option that
    keeps cells apart to the end of placement.
    """
    design = json.loads(netlist.read_text())
    # The other rows hold the block RAM and the multipliers.
    rows = [row for row in range(2, 94) if row % 12 != 10]
    for row, column, part, table in product(rows[1::2], range(2, 125), "ABCD", "01"):
        design["modules"][TOP]["cells"][f"gap_{column}_{row}_{part}{table}"] = {
            "type": "LUT4",
            "parameters": {},
            "attributes": {"BEL": f"X{column}/Y{row}/SLICE{part}.K{table}"},
            "port_directions": {},
            "connections": {},
        }
    netlist.write_text(json.dumps(design))


def routed_megahertz(folder: Path) -> float:
    leave_gaps(folder / "netlist.json")
    device = ["--85k", "--package", "CABGA756", "--speed", "8", "--freq", "100", "--timing-allow-fail"]
    run(folder, "nextpnr-ecp5", *device, "--json", "netlist.json", "--report", "routed.json")
    return float(min(clock["achieved"] for clock in json.loads((folder / "routed.json").read_text())["fmax"].values()))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the netlists and the logs")
    parser.add_argument("--preset", action="append", choices=CHIPS, help="only this one")
    parser.add_argument("--no-routing", action="store_true")
    options = parser.parse_args()
    print("| Preset | Logic | Flip-flops | Block RAM | Multipliers |\n|---|--:|--:|--:|--:|")
    fits = True
    for preset in options.preset or CHIPS:
        chip = CHIPS[preset]
        use = synthesise(preset, options.folder / preset)
        figures = zip(vars(use).values(), vars(chip.has).values(), chip.units, strict=True)
        cells = [f"{used:,} {unit} ({used / has:.0%})".replace("  ", " ") for used, has, unit in figures]
        print(f"| `{preset}` | {' | '.join(cells)} |", flush=True)
        fits &= 0 < use.logic <= MOST_LOGIC * chip.has.logic and 0 < use.flip_flops <= MOST_LOGIC * chip.has.flip_flops
        fits &= 0 < use.rams <= chip.has.rams and 0 < use.dsps <= chip.has.dsps
    if "ecp5-85" in (options.preset or CHIPS) and not options.no_routing:
        print(f"\nRouted on the ECP5-85, speed grade 8: {routed_megahertz(options.folder / 'ecp5-85'):.1f} MHz")
    return 0 if fits else 1


if __name__ == "__main__":
    sys.exit(main())
