`default_nettype none

// The part of the program that is on the chip: rows of 16 bytes for each channel, written 8 bytes at a time and read
// whole. A row follows its address by three clocks.
module ws_weight_ring #(
    parameter CHANNELS  = 32,
    parameter RING_BITS = 9
) (
    input  wire                                clk,
    input  wire                                i_write,
    input  wire [RING_BITS+$clog2(CHANNELS):0] i_write_word,
    input  wire [                        63:0] i_write_data,
    input  wire [               RING_BITS-1:0] i_read_row,
    output reg  [            128*CHANNELS-1:0] o_row
);
    localparam WORD_BITS = $clog2(CHANNELS) + 1;

    wire [RING_BITS-1:0] write_row = i_write_word[WORD_BITS+:RING_BITS];
    reg  [RING_BITS-1:0] r_read_row;

    always @(posedge clk) r_read_row <= i_read_row;

    genvar n;
    generate
        for (n = 0; n < 2 * CHANNELS; n = n + 1) begin : word
            wire        chosen = i_write && i_write_word[WORD_BITS-1:0] == n;
            wire [63:0] data;
            ws_ram #(64, RING_BITS) ram (clk, chosen, write_row, i_write_data, r_read_row, data);
            always @(posedge clk) o_row[64*n+:64] <= data;
        end
    endgenerate
endmodule

`default_nettype wire
