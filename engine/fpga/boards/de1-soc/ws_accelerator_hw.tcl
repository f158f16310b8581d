# The accelerator as a Platform Designer component, with the DE1-SoC's preset. build.tcl copies it beside the Verilog.
package require -exact qsys 16.0

set_module_property NAME ws_accelerator
set_module_property VERSION 1.0
set_module_property DISPLAY_NAME "weedscope accelerator"

add_fileset synthesis QUARTUS_SYNTH
set_fileset_property synthesis TOP_LEVEL ws_accelerator
foreach file [glob *.v] {
    add_fileset_file $file VERILOG PATH $file
}

set preset [open de1-soc.txt]
foreach {name value} [string map {= " "} [read $preset]] {
    add_parameter $name INTEGER $value
    set_parameter_property $name HDL_PARAMETER true
}
close $preset

add_interface clock clock end
add_interface_port clock aclk clk Input 1
add_interface reset reset end
set_interface_property reset associatedClock clock
add_interface_port reset aresetn reset_n Input 1

proc add_bus {name kind role inputs outputs} {
    add_interface $name $kind $role
    set_interface_property $name associatedClock clock
    set_interface_property $name associatedReset reset
    foreach direction {Input Output} ports [list $inputs $outputs] {
        foreach {signal width} $ports {
            add_interface_port $name ${name}_$signal $signal $direction $width
        }
    }
}

add_bus s_axi axi4lite end {
    awaddr 12 awprot 3 awvalid 1 wdata 32 wstrb 4 wvalid 1 bready 1 araddr 12 arprot 3 arvalid 1 rready 1
} {
    awready 1 wready 1 bresp 2 bvalid 1 arready 1 rdata 32 rresp 2 rvalid 1
}
add_bus m_axi axi4 start {
    awready 1 wready 1 bid 1 bresp 2 bvalid 1 arready 1 rid 1 rdata 64 rresp 2 rlast 1 rvalid 1
} {
    awid 1 awaddr 32 awlen 8 awsize 3 awburst 2 awcache 4 awprot 3 awvalid 1 wdata 64 wstrb 8 wlast 1 wvalid 1 bready 1
    arid 1 araddr 32 arlen 8 arsize 3 arburst 2 arcache 4 arprot 3 arvalid 1 rready 1
}
foreach capability {readIssuingCapability writeIssuingCapability combinedIssuingCapability} {
    set_interface_property m_axi $capability 8
}

add_interface irq interrupt end
set_interface_property irq associatedAddressablePoint s_axi
set_interface_property irq associatedClock clock
add_interface_port irq interrupt_request irq Output 1
