`default_nettype none

// One step a clock for every channel: 128 XNORs, or INT8_BYTES products. Pools use the first 16 channels, each on its
// own byte. The activations and weights come five clocks after their step. A pixel's sums leave from ten clocks after its last step, 16
// channels a clock, and are too large by o_excess.
module ws_array #(
    parameter CHANNELS   = 32,
    parameter INT8_BYTES = 11,
    parameter PAIRED     = 1
) (
    input  wire                    clk,
    input  wire                    i_int8,
    input  wire                    i_binary,
    input  wire                    i_maximum,
    input  wire [            19:0] i_fixed_excess,
    input  wire                    i_step,
    input  wire                    i_first,
    input  wire                    i_last,
    input  wire [             3:0] i_slot,
    input  wire [           127:0] i_activations,
    input  wire [128*CHANNELS-1:0] i_weights,
    output wire [           511:0] o_sums,
    output reg  [            31:0] o_excess
);
    localparam INT8_BITS = 8 * INT8_BYTES;

    wire         step, first, last;
    wire [  3:0] slot;
    wire [127:0] pooled;
    reg          r_finished;

    ws_delay #(3, 8) step_delay (clk, {i_step, i_first, i_last}, {step, first, last});
    ws_delay #(4, 5) slot_delay (clk, i_slot, slot);
    ws_delay #(128, 3) pool_delay (clk, i_activations, pooled);

    // The 128 that was added to every weight adds 128 times the sum of the bytes to every channel.
    wire [11:0] byte_sum;
    reg  [11:0] r_byte_sum;
    reg  [31:0] r_excess;

    ws_adder_tree #(INT8_BYTES, 8) byte_tree (clk, i_int8, i_activations[INT8_BITS-1:0], byte_sum);

    always @(posedge clk) begin
        r_finished <= step && last;
        r_byte_sum <= i_int8 ? byte_sum : 12'd0;
        if (step) r_excess <= (first ? {12'd0, i_fixed_excess} : r_excess) + {13'd0, r_byte_sum, 7'd0};
        if (r_finished) o_excess <= r_excess;
    end

    function [INT8_BITS-1:0] weights_in(input [127:0] word, input [3:0] number);
        integer each;
        begin
            weights_in = word[INT8_BITS-1:0];
            for (each = 1; each < 16 / INT8_BYTES; each = each + 1)
                if (number == each[3:0]) weights_in = word[INT8_BITS*each+:INT8_BITS];
        end
    endfunction

    wire [19:0] dot[0:CHANNELS-1];
    wire [31:0] held[0:CHANNELS-1];

    genvar n;
    generate
        for (n = 0; n < CHANNELS; n = n + 2) begin : pair
            ws_dot_pair #(INT8_BYTES, PAIRED) products (
                .clk           (clk),
                .i_enable      (i_int8),
                .i_bytes       (i_activations[INT8_BITS-1:0]),
                .i_even_weights(weights_in(i_weights[128*n+:128], slot)),
                .i_odd_weights (weights_in(i_weights[128*(n+1)+:128], slot)),
                .o_even        (dot[n]),
                .o_odd         (dot[n+1])
            );
        end

        for (n = 0; n < CHANNELS; n = n + 1) begin : channel
            localparam POOLS = n < 16;
            wire        maximum = POOLS && i_maximum;
            wire [ 7:0] equal;
            wire [ 7:0] own_byte = POOLS ? pooled[8*(n%16)+:8] : 8'd0;
            // A sum of signs is twice the equal ones, less their number.
            wire [19:0] addend = i_int8 ? dot[n] : i_binary ? {11'd0, equal, 1'b0} : {12'd0, own_byte};
            reg  [31:0] r_sum;
            reg  [31:0] r_held;

            ws_popcount signs (clk, i_binary, i_activations, i_weights[128*n+:128], equal);

            always @(posedge clk) begin
                if (step && (first || !maximum || pooled[8*(n%16)+:8] > r_sum[7:0]))
                    r_sum <= (first || maximum ? 32'd0 : r_sum) + {12'd0, addend};
                r_held <= r_finished || n + 16 >= CHANNELS ? r_sum : held[(n+16)%CHANNELS];
            end
            assign held[n] = r_held;
        end

        for (n = 0; n < 16; n = n + 1) begin : lane
            assign o_sums[32*n+:32] = held[n];
        end
    endgenerate
endmodule

`default_nettype wire
