# Builds weedscope.rbf for a DE1-SoC. This has never been run.
#
#     quartus_sh -t build.tcl REFERENCE_DESIGN
#
# REFERENCE_DESIGN is the folder of Terasic's DE1-SoC GHRD, which has the processor's pins and memory timing. It is
# copied to `quartus`, and not changed. qsys-script and qsys-generate must be on the PATH.
load_package flow
load_package report

if {$argc != 1} {
    error "give the folder of the DE1-SoC's reference design"
}
set board [file normalize [file dirname [info script]]]
file copy [lindex $argv 0] quartus
cd quartus
file mkdir ip/weedscope
file copy {*}[glob $board/../../rtl/*.v] $board/../../presets/de1-soc.txt $board/ws_accelerator_hw.tcl ip/weedscope

exec qsys-script --system-file=soc_system.qsys --script=$board/add_to_system.tcl >@ stdout 2>@ stdout
exec qsys-generate soc_system.qsys --synthesis=VERILOG >@ stdout 2>@ stdout

project_open -force [file rootname [lindex [glob *.qpf] 0]]
execute_flow -compile
project_close

set summary [open [lindex [glob *.sta.summary output_files/*.sta.summary] 0]]
if {[regexp {Slack\s*:\s*-} [read $summary]]} {
    error "the circuit misses its clock; lower it in add_to_system.tcl, and add CLOCK_MHZ to the preset"
}
close $summary
exec quartus_cpf -c -o bitstream_compression=on [lindex [glob *.sof output_files/*.sof] 0] ../weedscope.rbf >@ stdout
