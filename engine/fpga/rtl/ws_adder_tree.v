`default_nettype none

// The sum of up to 16 unsigned terms, two clocks later.
module ws_adder_tree #(
    parameter TERMS = 11,
    parameter WIDTH = 16
) (
    input  wire                   clk,
    input  wire                   i_enable,
    input  wire [TERMS*WIDTH-1:0] i_terms,
    output reg  [      WIDTH+3:0] o_sum
);
    wire [WIDTH-1:0] term[0:15];
    wire [WIDTH+1:0] quarter[0:3];

    genvar n;
    generate
        for (n = 0; n < 16; n = n + 1) begin : terms
            if (n < TERMS) begin : given
                assign term[n] = i_terms[WIDTH*n+:WIDTH];
            end else begin : spare
                assign term[n] = {WIDTH{1'b0}};
            end
        end
        // Kept as adders of two inputs, which are the carry chains that every FPGA has.
        for (n = 0; n < 4; n = n + 1) begin : quarters
            (* keep *) wire [WIDTH:0] left = {1'b0, term[4*n]} + {1'b0, term[4*n+1]};
            (* keep *) wire [WIDTH:0] right = {1'b0, term[4*n+2]} + {1'b0, term[4*n+3]};
            reg [WIDTH+1:0] r_sum;
            always @(posedge clk) if (i_enable) r_sum <= {1'b0, left} + {1'b0, right};
            assign quarter[n] = 4 * n < TERMS ? r_sum : {(WIDTH + 2) {1'b0}};
        end
    endgenerate

    (* keep *) wire [WIDTH+2:0] low = {1'b0, quarter[0]} + {1'b0, quarter[1]};
    (* keep *) wire [WIDTH+2:0] high = {1'b0, quarter[2]} + {1'b0, quarter[3]};

    always @(posedge clk) if (i_enable) o_sum <= {1'b0, low} + {1'b0, high};
endmodule

`default_nettype wire
