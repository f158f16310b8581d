`default_nettype none

// The lines of signs that a binary convolution slides over. It compares the input with its thresholds, 16 channels a
// clock, just ahead of the windows, and writes over the lines that they have left behind. A tensor that fits whole
// stays for the layer's later passes.
module ws_line_buffer #(
    parameter LINE_BITS = 14
) (
    input  wire                       clk,
    input  wire                       i_reset,
    input  wire                       i_threshold_write,
    input  wire        [         7:0] i_threshold_index,
    input  wire        [       127:0] i_thresholds,
    input  wire                       i_start,
    input  wire        [        19:0] i_source,
    input  wire        [        12:0] i_source_channels,
    input  wire        [        19:0] i_sign_bytes,
    output reg         [        19:0] o_source_address,
    input  wire                       i_source_blocked,
    input  wire        [       127:0] i_source_data,
    input  wire signed [        19:0] i_oldest_needed,
    input  wire                       i_windows_busy,
    output reg         [        19:0] o_written,
    output reg                        o_complete,
    input  wire        [LINE_BITS-1:0] i_read_address,
    output wire        [       127:0] o_read_data
);
    // The rest is for the requests that are made before r_has_room falls.
    localparam signed [19:0] USABLE = (1 << LINE_BITS) - 64;

    reg         r_requesting;
    reg         r_has_room;
    reg  [19:0] r_requested;
    reg  [19:0] r_next_pixel;
    reg  [12:0] r_channels_left;
    reg  [ 7:0] r_group;
    wire        request = r_requesting && r_has_room && !i_source_blocked;
    wire signed [19:0] held = r_requested - (i_oldest_needed < 0 ? 20'd0 : i_oldest_needed);

    always @(posedge clk) begin
        r_has_room <= !i_start && (held < USABLE || !i_windows_busy);
        if (i_start) begin
            r_requesting     <= 1'b1;
            r_requested      <= 20'd2;
            o_source_address <= i_source;
            r_next_pixel     <= i_source + {7'd0, i_source_channels};
            r_channels_left  <= i_source_channels;
            r_group          <= 8'd0;
        end else if (request) begin
            r_requesting <= r_requested != i_sign_bytes;
            r_requested  <= r_requested + 20'd2;
            if (r_channels_left > 13'd16) begin
                o_source_address <= o_source_address + 20'd16;
                r_channels_left  <= r_channels_left - 13'd16;
                r_group          <= r_group + 8'd1;
            end else begin
                o_source_address <= r_next_pixel;
                r_next_pixel     <= r_next_pixel + {7'd0, i_source_channels};
                r_channels_left  <= i_source_channels;
                r_group          <= 8'd0;
            end
        end
        if (i_reset) r_requesting <= 1'b0;
    end

    wire [  7:0] group;
    wire [127:0] thresholds;
    wire         signs_valid;
    reg  [127:0] r_thresholds;
    reg  [ 15:0] r_signs;

    ws_delay #(8, 2) group_delay (clk, r_group, group);
    ws_delay #(1, 5) valid_delay (clk, request, signs_valid);
    ws_ram #(128, 8) threshold_ram (clk, i_threshold_write, i_threshold_index, i_thresholds, group, thresholds);

    // The channels past a pixel's last have a threshold of 0, and so read as +1.
    integer n;
    always @(posedge clk) begin
        r_thresholds <= thresholds;
        for (n = 0; n < 16; n = n + 1) r_signs[n] <= i_source_data[8*n+:8] >= r_thresholds[8*n+:8];
        if (signs_valid) o_written <= o_written + 20'd2;
        if (o_written == i_sign_bytes || i_reset) o_complete <= 1'b1;
        if (i_start) begin
            o_written  <= 20'd0;
            o_complete <= 1'b0;
        end
    end

    ws_byte_memory #(LINE_BITS) lines (
        .clk            (clk),
        .i_write_mask   ({14'd0, {2{signs_valid}}}),
        .i_write_address({o_written[LINE_BITS-1:1], 1'b0}),
        .i_write_data   ({8{r_signs}}),
        .i_read_address (i_read_address),
        .o_read_data    (o_read_data)
    );
endmodule

`default_nettype wire
