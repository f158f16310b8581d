`default_nettype none

// The two memories between which the tensors go back and forth: side 0 is ping, and side 1 pong. Each has one port for
// reading, on which a shortcut comes before the front end. Data follows its address by four clocks.
module ws_feature_memories #(
    parameter PING_BITS = 16,
    parameter PONG_BITS = 17
) (
    input  wire                 clk,
    // The picture goes into ping while the first pass writes to pong.
    input  wire                 i_picture_write,
    input  wire [PING_BITS-1:0] i_picture_address,
    input  wire [         63:0] i_picture_data,
    input  wire                 i_output_side,
    input  wire [         15:0] i_output_mask,
    input  wire [PONG_BITS-1:0] i_output_address,
    input  wire [        127:0] i_output_data,
    input  wire                 i_shortcut_read,
    input  wire                 i_shortcut_side,
    input  wire [PONG_BITS-1:0] i_shortcut_address,
    output wire [        127:0] o_shortcut_data,
    input  wire                 i_front_side,
    input  wire [PONG_BITS-1:0] i_front_address,
    output wire                 o_front_blocked,
    output wire [        127:0] o_front_data
);
    wire [127:0] ping_data;
    wire [127:0] pong_data;

    ws_byte_memory #(PING_BITS) ping (
        .clk            (clk),
        .i_write_mask   (i_picture_write ? 16'h00ff : i_output_side ? 16'h0000 : i_output_mask),
        .i_write_address(i_picture_write ? i_picture_address : i_output_address[PING_BITS-1:0]),
        .i_write_data   ({i_output_data[127:64], i_picture_write ? i_picture_data : i_output_data[63:0]}),
        .i_read_address (i_shortcut_read && !i_shortcut_side ? i_shortcut_address[PING_BITS-1:0]
                                                             : i_front_address[PING_BITS-1:0]),
        .o_read_data    (ping_data)
    );

    ws_byte_memory #(PONG_BITS) pong (
        .clk            (clk),
        .i_write_mask   (i_output_side ? i_output_mask : 16'h0000),
        .i_write_address(i_output_address),
        .i_write_data   (i_output_data),
        .i_read_address (i_shortcut_read && i_shortcut_side ? i_shortcut_address : i_front_address),
        .o_read_data    (pong_data)
    );

    assign o_front_blocked = i_shortcut_read && i_shortcut_side == i_front_side;
    assign o_front_data    = i_front_side ? pong_data : ping_data;
    assign o_shortcut_data = i_shortcut_side ? pong_data : ping_data;
endmodule

`default_nettype wire
