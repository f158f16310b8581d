# Builds weedscope.bit for a Zynq-7020 board. This has never been run.
#
#     vivado -mode batch -source build.tcl -tclargs BOARD_PART
#
# BOARD_PART is one that `get_board_parts` lists, such as the ZedBoard's or the PYNQ-Z1's.

if {$argc != 1} {
    error "give the board part; these are installed: [get_board_parts]"
}
set fpga [file normalize [file join [file dirname [info script]] .. ..]]
set board [get_board_parts [lindex $argv 0]]

create_project -force weedscope vivado -part [get_property PART_NAME $board]
set_property board_part $board [current_project]
add_files [glob $fpga/rtl/*.v]
update_compile_order -fileset sources_1

create_bd_design system
set processor [create_bd_cell -type ip -vlnv xilinx.com:ip:processing_system7 processor]
apply_bd_automation -rule xilinx.com:bd_rule:processing_system7 \
    -config {make_external "FIXED_IO, DDR" apply_board_preset "1"} $processor
set_property -dict {
    CONFIG.PCW_FPGA0_PERIPHERAL_FREQMHZ 100
    CONFIG.PCW_USE_M_AXI_GP0 1
    CONFIG.PCW_USE_S_AXI_HP0 1
    CONFIG.PCW_S_AXI_HP0_DATA_WIDTH 64
    CONFIG.PCW_USE_FABRIC_INTERRUPT 1
    CONFIG.PCW_IRQ_F2P_INTR 1
} $processor

set accelerator [create_bd_cell -type module -reference ws_accelerator accelerator]
set preset [open $fpga/presets/zynq-7020.txt]
foreach {name value} [string map {= " "} [read $preset]] {
    set_property CONFIG.$name $value $accelerator
}
close $preset

apply_bd_automation -rule xilinx.com:bd_rule:axi4 -config {Master "/processor/M_AXI_GP0" Clk "Auto"} \
    [get_bd_intf_pins accelerator/s_axi]
apply_bd_automation -rule xilinx.com:bd_rule:axi4 -config {Master "/accelerator/m_axi" Clk "Auto"} \
    [get_bd_intf_pins processor/S_AXI_HP0]
connect_bd_net [get_bd_pins accelerator/interrupt_request] [get_bd_pins processor/IRQ_F2P]
set_property offset 0x43C00000 [get_bd_addr_segs processor/Data/SEG_accelerator_*]
validate_bd_design
save_bd_design

add_files [make_wrapper -files [get_files system.bd] -top]
set_property top system_wrapper [current_fileset]
launch_runs impl_1 -to_step write_bitstream -jobs 4
wait_on_run impl_1
if {[get_property STATS.WNS [get_runs impl_1]] < 0} {
    error "the circuit misses its clock; lower it here and in weedscope.dtso, and add CLOCK_MHZ to the preset"
}
file copy -force vivado/weedscope.runs/impl_1/system_wrapper.bit weedscope.bit
