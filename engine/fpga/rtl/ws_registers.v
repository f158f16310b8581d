`default_nettype none

// The AXI4-Lite registers, the interrupt and the cycle counters. docs/fpga-design.md has the map.
module ws_registers #(
    parameter [31:0] SHAPE    = 32'd0,
    parameter [31:0] MEMORIES = 32'd0
) (
    input  wire        clk,
    input  wire        i_reset,
    output reg         o_start,
    output reg         o_keep_program,
    output reg  [31:7] o_program_address,
    output reg  [19:0] o_program_rows,
    output reg  [31:7] o_picture_address,
    output reg  [12:0] o_picture_bursts,
    output reg  [31:3] o_result_address,
    output reg         o_done,
    input  wire        i_busy,
    input  wire        i_bus_error,
    input  wire        i_pass_end,
    input  wire [ 8:0] i_layer,
    input  wire [11:0] s_axi_awaddr,
    input  wire        s_axi_awvalid,
    output wire        s_axi_awready,
    input  wire [31:0] s_axi_wdata,
    input  wire        s_axi_wvalid,
    output wire        s_axi_wready,
    output reg         s_axi_bvalid,
    input  wire        s_axi_bready,
    input  wire [11:0] s_axi_araddr,
    input  wire        s_axi_arvalid,
    output wire        s_axi_arready,
    output reg  [31:0] s_axi_rdata,
    output reg         s_axi_rvalid,
    input  wire        s_axi_rready
);
    localparam [31:0] IDENTITY = 32'h57534e01;

    reg         r_accepting, r_reading, r_was_busy, r_bus_error;
    reg  [11:0] r_read_address;
    reg  [31:0] r_cycles;
    wire [31:0] layer_end;
    wire        busy = i_busy || o_start || r_was_busy;

    // Each pass of a layer writes over the one before, which leaves the time at which the layer ended.
    ws_ram #(32, 9) layer_ends (clk, i_pass_end, i_layer, r_cycles, s_axi_araddr[10:2], layer_end);

    assign s_axi_awready = r_accepting;
    assign s_axi_wready  = r_accepting;
    assign s_axi_arready = !r_reading && !s_axi_rvalid;

    always @(posedge clk) begin
        o_start     <= 1'b0;
        r_was_busy  <= i_busy;
        r_accepting <= s_axi_awvalid && s_axi_wvalid && !r_accepting && !s_axi_bvalid;
        if (s_axi_bready) s_axi_bvalid <= 1'b0;
        if (r_accepting) s_axi_bvalid <= 1'b1;
        if (r_accepting && !busy)
            case (s_axi_awaddr)
                12'h00c: {o_keep_program, o_start} <= s_axi_wdata[1:0];
                12'h010: if (s_axi_wdata[1]) o_done <= 1'b0;
                12'h014: o_program_address <= s_axi_wdata[31:7];
                12'h018: o_program_rows <= s_axi_wdata[19:0];
                12'h01c: o_picture_address <= s_axi_wdata[31:7];
                12'h020: o_picture_bursts <= s_axi_wdata[12:0];
                12'h024: o_result_address <= s_axi_wdata[31:3];
                default: ;
            endcase
        if (i_busy) r_cycles <= r_cycles + 32'd1;
        if (i_bus_error) r_bus_error <= 1'b1;
        if (r_was_busy && !i_busy) o_done <= 1'b1;
        if (o_start || i_reset) begin
            r_cycles    <= 32'd0;
            r_bus_error <= 1'b0;
            o_done      <= 1'b0;
        end
        if (i_reset) {o_start, r_was_busy, r_accepting, s_axi_bvalid} <= 4'd0;
    end

    always @(posedge clk) begin
        r_reading      <= s_axi_arvalid && s_axi_arready;
        r_read_address <= s_axi_araddr;
        if (s_axi_rready) s_axi_rvalid <= 1'b0;
        if (r_reading) begin
            s_axi_rvalid <= 1'b1;
            case (r_read_address)
                12'h000: s_axi_rdata <= IDENTITY;
                12'h004: s_axi_rdata <= SHAPE;
                12'h008: s_axi_rdata <= MEMORIES;
                12'h010: s_axi_rdata <= {29'd0, r_bus_error, o_done, busy};
                12'h028: s_axi_rdata <= r_cycles;
                default: s_axi_rdata <= r_read_address[11] ? layer_end : 32'd0;
            endcase
        end
        if (i_reset) {r_reading, s_axi_rvalid} <= 2'd0;
    end
endmodule

`default_nettype wire
