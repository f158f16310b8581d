`default_nettype none

// The model format's output stage, for one value a clock. The byte follows the sum by ten clocks.
module ws_stage_lane (
    input  wire        clk,
    input  wire [ 4:0] i_leak_shift,
    input  wire [ 4:0] i_shift,
    input  wire        i_clamps,
    input  wire        i_uses_table,
    input  wire        i_table_write,
    input  wire [ 7:0] i_table_index,
    input  wire [ 7:0] i_table_entry,
    input  wire [31:0] i_sum,
    input  wire [31:0] i_excess,
    input  wire [ 7:0] i_shortcut,
    input  wire [15:0] i_scale,
    input  wire [15:0] i_shortcut_scale,
    // One clock after the sum, and four.
    input  wire [31:0] i_bias,
    input  wire [31:0] i_offset,
    output reg  [ 7:0] o_byte
);
    reg        [31:0] r_sum;
    reg        [ 7:0] r_shortcut;
    reg signed [15:0] r_scale, r_shortcut_scale;
    reg signed [31:0] r_low, r_bias, r_product, r_rest, r_value, r_leaked, r_offset, r_rounded, r_shifted;
    reg signed [23:0] r_side;
    reg        [ 7:0] r_high, r_clamped, r_plain;
    wire       [ 7:0] looked_up;

    ws_ram #(8, 8) table_ram (clk, i_table_write, i_table_index, i_table_entry, r_clamped, looked_up);

    always @(posedge clk) begin
        r_sum            <= i_sum - i_excess;
        r_shortcut       <= i_shortcut;
        r_scale          <= i_scale;
        r_shortcut_scale <= i_shortcut_scale;

        // A valid model's product fits 32 bits, so the sum's top byte needs no wide multiplier.
        r_low            <= $signed({1'b0, r_sum[23:0]}) * r_scale;
        r_high           <= r_sum[31:24] * r_scale[7:0];
        r_side           <= $signed({1'b0, r_shortcut}) * r_shortcut_scale;
        r_bias           <= i_bias;

        r_product        <= {r_low[31:24] + r_high, r_low[23:0]};
        r_rest           <= {{8{r_side[23]}}, r_side} + r_bias;
        r_value          <= r_product + r_rest;
        r_leaked         <= r_value >>> (r_value[31] ? i_leak_shift : 5'd0);
        r_offset         <= i_offset;
        r_rounded        <= r_leaked + r_offset;
        r_shifted        <= r_rounded >>> i_shift;
        r_clamped        <= i_clamps && |r_shifted[31:8] ? {8{!r_shifted[31]}} : r_shifted[7:0];
        r_plain          <= r_clamped;
        o_byte           <= i_uses_table ? looked_up : r_plain;
    end
endmodule

`default_nettype wire
