`default_nettype none

// Turns each pixel's sums into bytes, 16 channels a clock, and stores them. It never waits: the compiler gives a pixel
// at least a step for each 16 channels. Counted from a pixel's last step, its shortcut is asked for at clock 6, its sums
// and shortcut come at 10, and its bytes leave at 20.
module ws_stage #(
    parameter CHANNELS = 32
) (
    input  wire                    clk,
    input  wire                    i_start,
    input  wire [             6:0] i_channels,
    // For each channel: scale, shortcut scale, bias and offset, from the lowest bits.
    input  wire [ 96*CHANNELS-1:0] i_constants,
    input  wire [             4:0] i_leak_shift,
    input  wire [             4:0] i_shift,
    input  wire                    i_clamps,
    input  wire                    i_uses_table,
    input  wire                    i_has_shortcut,
    input  wire [            19:0] i_shortcut,
    input  wire [            19:0] i_shortcut_pixel_bytes,
    input  wire [            19:0] i_output,
    input  wire [            19:0] i_output_pixel_bytes,
    input  wire                    i_table_write,
    input  wire [             7:0] i_table_index,
    input  wire [             7:0] i_table_entry,
    input  wire                    i_last_step,
    output wire                    o_shortcut_read,
    output reg  [            19:0] o_shortcut_address,
    input  wire [           127:0] i_shortcut_data,
    input  wire [           511:0] i_sums,
    input  wire [            31:0] i_excess,
    output wire [            15:0] o_mask,
    output wire [            19:0] o_address,
    output wire [           127:0] o_data
);
    localparam GROUPS = CHANNELS / 16;
    localparam GROUP_BITS = GROUPS > 1 ? $clog2(GROUPS) : 1;

    wire                  pixel;
    reg                   r_valid;
    reg  [           6:0] r_channels_left;
    reg  [GROUP_BITS-1:0] r_group;
    reg  [          19:0] r_address, r_next_output, r_next_shortcut;

    ws_delay #(1, 5) pixel_delay (clk, i_last_step, pixel);

    always @(posedge clk) begin
        r_valid            <= pixel || r_valid && r_channels_left > 7'd16;
        r_channels_left    <= pixel ? i_channels : r_channels_left - 7'd16;
        r_group            <= pixel || GROUPS == 1 ? {GROUP_BITS{1'b0}} : r_group + 1'b1;
        r_address          <= pixel ? r_next_output : r_address + 20'd16;
        o_shortcut_address <= pixel ? r_next_shortcut : o_shortcut_address + 20'd16;
        if (i_start) begin
            r_next_output   <= i_output;
            r_next_shortcut <= i_shortcut;
        end else if (pixel) begin
            r_next_output   <= r_next_output + i_output_pixel_bytes;
            r_next_shortcut <= r_next_shortcut + i_shortcut_pixel_bytes;
        end
    end

    wire [          15:0] mask = !r_valid ? 16'h0000 : |r_channels_left[6:4] ? 16'hffff : ~(16'hffff << r_channels_left[3:0]);
    wire [GROUP_BITS-1:0] scale_group, bias_group, offset_group;

    assign o_shortcut_read = r_valid && i_has_shortcut;
    ws_delay #(36, 14) output_delay (clk, {mask, r_address}, {o_mask, o_address});
    ws_delay #(GROUP_BITS, 4) scale_delay (clk, r_group, scale_group);
    ws_delay #(GROUP_BITS, 1) bias_delay (clk, scale_group, bias_group);
    ws_delay #(GROUP_BITS, 3) offset_delay (clk, bias_group, offset_group);

    genvar n, group;
    generate
        for (n = 0; n < 16; n = n + 1) begin : lane
            wire [95:0] constants[0:(1<<GROUP_BITS)-1];
            for (group = 0; group < 1 << GROUP_BITS; group = group + 1) begin : of_group
                assign constants[group] = i_constants[96*(16*(group%GROUPS)+n)+:96];
            end

            ws_stage_lane arithmetic (
                .clk             (clk),
                .i_leak_shift    (i_leak_shift),
                .i_shift         (i_shift),
                .i_clamps        (i_clamps),
                .i_uses_table    (i_uses_table),
                .i_table_write   (i_table_write),
                .i_table_index   (i_table_index),
                .i_table_entry   (i_table_entry),
                .i_sum           (i_sums[32*n+:32]),
                .i_excess        (i_excess),
                .i_shortcut      (i_shortcut_data[8*n+:8]),
                .i_scale         (constants[scale_group][15:0]),
                .i_shortcut_scale(constants[scale_group][31:16]),
                .i_bias          (constants[bias_group][63:32]),
                .i_offset        (constants[offset_group][95:64]),
                .o_byte          (o_data[8*n+:8])
            );
        end
    endgenerate
endmodule

`default_nettype wire
