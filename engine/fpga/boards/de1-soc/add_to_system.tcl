# For qsys-script: adds the accelerator, on a 100 MHz clock of its own, to the reference design's system.
package require -exact qsys 16.0

add_instance weedscope_pll altera_pll
set_instance_parameter_value weedscope_pll gui_reference_clock_frequency 50.0
set_instance_parameter_value weedscope_pll gui_output_clock_frequency0 100.0
set_instance_parameter_value weedscope_pll gui_use_locked false
add_connection clk_0.clk weedscope_pll.refclk
add_connection clk_0.clk_reset weedscope_pll.reset

add_instance weedscope ws_accelerator
add_connection weedscope_pll.outclk0 weedscope.clock
add_connection clk_0.clk_reset weedscope.reset

add_connection hps_0.h2f_lw_axi_master weedscope.s_axi
set_connection_parameter_value hps_0.h2f_lw_axi_master/weedscope.s_axi baseAddress 0x40000

# The bridge runs on the accelerator's clock, or it would halve the rate at which weights arrive.
remove_connection clk_0.clk/hps_0.f2h_axi_clock
add_connection weedscope_pll.outclk0 hps_0.f2h_axi_clock
add_connection weedscope.m_axi hps_0.f2h_axi_slave
set_connection_parameter_value weedscope.m_axi/hps_0.f2h_axi_slave baseAddress 0x0

add_connection hps_0.f2h_irq1 weedscope.irq
set_connection_parameter_value hps_0.f2h_irq1/weedscope.irq irqNumber 0

save_system
