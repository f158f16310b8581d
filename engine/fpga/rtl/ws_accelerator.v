`default_nettype none

// weedscope's accelerator: AXI4-Lite for control, AXI4 for the program, the picture and the scores, and an interrupt.
// Bursts have at most 16 beats, so an AXI3 port takes them too. docs/fpga-design.md describes it, and the files in
// engine/fpga/presets give its parameters for each chip.
module ws_accelerator #(
    // Output channels at a time: 16, 32 or 64. Each does 128 XNORs or INT8_BYTES products (1 to 16) a clock.
    parameter CHANNELS   = 32,
    parameter INT8_BYTES = 11,
    // Whether two products share a multiplier, which suits those of 25 x 18 bits.
    parameter PAIRED     = 1,
    // Base 2 logarithms: the rows of the weight ring (from 5), and the bytes of the feature memories (up to 18, and ping
    // no larger than pong) and of the line buffer.
    parameter RING_BITS  = 9,
    parameter PING_BITS  = 16,
    parameter PONG_BITS  = 17,
    parameter LINE_BITS  = 14,
    // Only for the driver, which turns cycles into time.
    parameter CLOCK_MHZ  = 100
) (
    input  wire        aclk,
    input  wire        aresetn,
    output wire        interrupt_request,

    input  wire [11:0] s_axi_awaddr,
    input  wire [ 2:0] s_axi_awprot,
    input  wire        s_axi_awvalid,
    output wire        s_axi_awready,
    input  wire [31:0] s_axi_wdata,
    input  wire [ 3:0] s_axi_wstrb,
    input  wire        s_axi_wvalid,
    output wire        s_axi_wready,
    output wire [ 1:0] s_axi_bresp,
    output wire        s_axi_bvalid,
    input  wire        s_axi_bready,
    input  wire [11:0] s_axi_araddr,
    input  wire [ 2:0] s_axi_arprot,
    input  wire        s_axi_arvalid,
    output wire        s_axi_arready,
    output wire [31:0] s_axi_rdata,
    output wire [ 1:0] s_axi_rresp,
    output wire        s_axi_rvalid,
    input  wire        s_axi_rready,

    output wire [ 0:0] m_axi_awid,
    output wire [31:0] m_axi_awaddr,
    output wire [ 7:0] m_axi_awlen,
    output wire [ 2:0] m_axi_awsize,
    output wire [ 1:0] m_axi_awburst,
    output wire [ 3:0] m_axi_awcache,
    output wire [ 2:0] m_axi_awprot,
    output wire        m_axi_awvalid,
    input  wire        m_axi_awready,
    output wire [63:0] m_axi_wdata,
    output wire [ 7:0] m_axi_wstrb,
    output wire        m_axi_wlast,
    output wire        m_axi_wvalid,
    input  wire        m_axi_wready,
    input  wire [ 0:0] m_axi_bid,
    input  wire [ 1:0] m_axi_bresp,
    input  wire        m_axi_bvalid,
    output wire        m_axi_bready,
    output wire [ 0:0] m_axi_arid,
    output wire [31:0] m_axi_araddr,
    output wire [ 7:0] m_axi_arlen,
    output wire [ 2:0] m_axi_arsize,
    output wire [ 1:0] m_axi_arburst,
    output wire [ 3:0] m_axi_arcache,
    output wire [ 2:0] m_axi_arprot,
    output wire        m_axi_arvalid,
    input  wire        m_axi_arready,
    input  wire [ 0:0] m_axi_rid,
    input  wire [63:0] m_axi_rdata,
    input  wire [ 1:0] m_axi_rresp,
    input  wire        m_axi_rlast,
    input  wire        m_axi_rvalid,
    output wire        m_axi_rready
);
    localparam [31:0] SHAPE = CHANNELS | INT8_BYTES << 8 | CLOCK_MHZ << 16;
    localparam [31:0] MEMORIES = RING_BITS | PING_BITS << 8 | PONG_BITS << 16 | LINE_BITS << 24;

    // Registers are written whole, and there is one ID.
    wire unused = &{1'b0, s_axi_awprot, s_axi_arprot, s_axi_wstrb, m_axi_bid, m_axi_rid};
    wire reset = !aresetn;

    assign {s_axi_bresp, s_axi_rresp} = 4'd0;
    assign {m_axi_awid, m_axi_awlen, m_axi_awsize, m_axi_awburst} = {1'b0, 8'd0, 3'd3, 2'b01};
    assign {m_axi_arid, m_axi_arlen, m_axi_arsize, m_axi_arburst} = {1'b0, 8'd15, 3'd3, 2'b01};
    // Writes are not bufferable, so the scores are in memory before the interrupt.
    assign {m_axi_awcache, m_axi_awprot, m_axi_arcache, m_axi_arprot} = {4'b0010, 3'd0, 4'b0011, 3'd0};
    assign {m_axi_wstrb, m_axi_wlast, m_axi_bready, m_axi_rready} = {8'hff, 3'b111};

    wire start, keep_program, busy, pass_end, read_error, write_error;
    wire program_write, picture_write, picture_complete, store_start, store_busy;
    wire [8:0] layer;
    wire [12:0] picture_bursts;
    wire [19:0] program_rows, rows_loaded, rows_released, picture_written;
    wire [19:0] store_source, store_words, store_first_word, store_address;
    wire [27:0] program_word;
    wire [31:7] program_address, picture_address;
    wire [31:3] result_address;
    wire [63:0] read_data, store_data;

    ws_registers #(SHAPE, MEMORIES) registers (
        .clk              (aclk),
        .i_reset          (reset),
        .o_start          (start),
        .o_keep_program   (keep_program),
        .o_program_address(program_address),
        .o_program_rows   (program_rows),
        .o_picture_address(picture_address),
        .o_picture_bursts (picture_bursts),
        .o_result_address (result_address),
        .o_done           (interrupt_request),
        .i_busy           (busy),
        .i_bus_error      (read_error || write_error),
        .i_pass_end       (pass_end),
        .i_layer          (layer),
        .s_axi_awaddr     (s_axi_awaddr),
        .s_axi_awvalid    (s_axi_awvalid),
        .s_axi_awready    (s_axi_awready),
        .s_axi_wdata      (s_axi_wdata),
        .s_axi_wvalid     (s_axi_wvalid),
        .s_axi_wready     (s_axi_wready),
        .s_axi_bvalid     (s_axi_bvalid),
        .s_axi_bready     (s_axi_bready),
        .s_axi_araddr     (s_axi_araddr),
        .s_axi_arvalid    (s_axi_arvalid),
        .s_axi_arready    (s_axi_arready),
        .s_axi_rdata      (s_axi_rdata),
        .s_axi_rvalid     (s_axi_rvalid),
        .s_axi_rready     (s_axi_rready)
    );

    ws_axi_reader #(CHANNELS, RING_BITS) reader (
        .clk               (aclk),
        .i_reset           (reset),
        .i_start           (start),
        .i_keep_program    (keep_program),
        .i_program_address (program_address),
        .i_program_rows    (program_rows),
        .i_picture_address (picture_address),
        .i_picture_bursts  (picture_bursts),
        .i_rows_released   (rows_released),
        .o_data            (read_data),
        .o_program_write   (program_write),
        .o_program_word    (program_word),
        .o_rows_loaded     (rows_loaded),
        .o_picture_write   (picture_write),
        .o_picture_written (picture_written),
        .o_picture_complete(picture_complete),
        .o_error           (read_error),
        .m_axi_araddr      (m_axi_araddr),
        .m_axi_arvalid     (m_axi_arvalid),
        .m_axi_arready     (m_axi_arready),
        .m_axi_rdata       (m_axi_rdata),
        .m_axi_rresp       (m_axi_rresp),
        .m_axi_rlast       (m_axi_rlast),
        .m_axi_rvalid      (m_axi_rvalid)
    );

    ws_axi_writer writer (
        .clk             (aclk),
        .i_reset         (reset),
        .i_start         (store_start),
        .i_source        (store_source),
        .i_words         (store_words),
        .i_target        (result_address + {9'd0, store_first_word}),
        .o_busy          (store_busy),
        .o_error         (write_error),
        .o_source_address(store_address),
        .i_source_data   (store_data),
        .m_axi_awaddr    (m_axi_awaddr),
        .m_axi_awvalid   (m_axi_awvalid),
        .m_axi_awready   (m_axi_awready),
        .m_axi_wdata     (m_axi_wdata),
        .m_axi_wvalid    (m_axi_wvalid),
        .m_axi_wready    (m_axi_wready),
        .m_axi_bresp     (m_axi_bresp),
        .m_axi_bvalid    (m_axi_bvalid)
    );

    ws_core #(CHANNELS, INT8_BYTES, PAIRED, RING_BITS, PING_BITS, PONG_BITS, LINE_BITS) core (
        .clk               (aclk),
        .i_reset           (reset),
        .i_start           (start),
        .o_busy            (busy),
        .o_pass_end        (pass_end),
        .o_layer           (layer),
        .i_data            (read_data),
        .i_program_write   (program_write),
        .i_program_word    (program_word),
        .i_rows_loaded     (rows_loaded),
        .o_rows_released   (rows_released),
        .i_picture_write   (picture_write),
        .i_picture_written (picture_written),
        .i_picture_complete(picture_complete),
        .o_store_start     (store_start),
        .o_store_source    (store_source),
        .o_store_words     (store_words),
        .o_store_first_word(store_first_word),
        .i_store_busy      (store_busy),
        .i_store_address   (store_address),
        .o_store_data      (store_data)
    );
endmodule

`default_nettype wire
