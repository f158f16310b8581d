`default_nettype none

// How many of 128 signs equal their weights, three clocks later.
module ws_popcount (
    input  wire         clk,
    input  wire         i_enable,
    input  wire [127:0] i_signs,
    input  wire [127:0] i_weights,
    output reg  [  7:0] o_count
);
    function [4:0] ones(input [21:0] bits);
        integer n;
        begin
            ones = 5'd0;
            for (n = 0; n < 22; n = n + 1) ones = ones + {4'd0, bits[n]};
        end
    endfunction

    // Three XNORs and a full adder are two look-up tables of six inputs.
    wire [42:0] a = i_signs[42:0] ~^ i_weights[42:0];
    wire [42:0] b = i_signs[85:43] ~^ i_weights[85:43];
    wire [42:0] c = {1'b0, i_signs[127:86] ~^ i_weights[127:86]};
    reg  [42:0] r_ones;
    reg  [42:0] r_twos;
    reg  [ 4:0] r_low_ones, r_high_ones, r_low_twos, r_high_twos;

    always @(posedge clk)
        if (i_enable) begin
            r_ones      <= a ^ b ^ c;
            r_twos      <= a & b | a & c | b & c;
            r_low_ones  <= ones(r_ones[21:0]);
            r_high_ones <= ones({1'b0, r_ones[42:22]});
            r_low_twos  <= ones(r_twos[21:0]);
            r_high_twos <= ones({1'b0, r_twos[42:22]});
            o_count     <= {3'd0, r_low_ones} + {3'd0, r_high_ones} + {2'd0, r_low_twos, 1'b0} + {2'd0, r_high_twos, 1'b0};
        end
endmodule

`default_nettype wire
