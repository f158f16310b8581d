`default_nettype none

// The dot products of some bytes with the weights of two channels, three clocks later. Weights are stored with 128
// added, so all is unsigned. With PAIRED, one 24 x 8 multiplier gives both channels' products, 16 bits apart.
module ws_dot_pair #(
    parameter BYTES  = 11,
    parameter PAIRED = 1
) (
    input  wire               clk,
    input  wire               i_enable,
    input  wire [8*BYTES-1:0] i_bytes,
    input  wire [8*BYTES-1:0] i_even_weights,
    input  wire [8*BYTES-1:0] i_odd_weights,
    output wire [       19:0] o_even,
    output wire [       19:0] o_odd
);
    wire [16*BYTES-1:0] even_products;
    wire [16*BYTES-1:0] odd_products;

    genvar n;
    generate
        for (n = 0; n < BYTES; n = n + 1) begin : product
            wire [ 7:0] value = i_bytes[8*n+:8];
            wire [ 7:0] even = i_even_weights[8*n+:8];
            wire [ 7:0] odd = i_odd_weights[8*n+:8];
            reg  [31:0] r_both;
            if (PAIRED != 0) begin : paired
                always @(posedge clk) if (i_enable) r_both <= {odd, 8'd0, even} * value;
            end else begin : apart
                always @(posedge clk)
                    if (i_enable) begin
                        r_both[15:0]  <= even * value;
                        r_both[31:16] <= odd * value;
                    end
            end
            assign {odd_products[16*n+:16], even_products[16*n+:16]} = r_both;
        end
    endgenerate

    ws_adder_tree #(BYTES, 16) even_tree (clk, i_enable, even_products, o_even);
    ws_adder_tree #(BYTES, 16) odd_tree (clk, i_enable, odd_products, o_odd);
endmodule

`default_nettype wire
