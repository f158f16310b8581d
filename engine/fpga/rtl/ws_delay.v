`default_nettype none

// Gives back its input CYCLES clocks later.
module ws_delay #(
    parameter WIDTH  = 1,
    parameter CYCLES = 1
) (
    input  wire             clk,
    input  wire [WIDTH-1:0] i_data,
    output wire [WIDTH-1:0] o_data
);
    genvar n;
    generate
        for (n = 0; n < CYCLES; n = n + 1) begin : tap
            reg [WIDTH-1:0] r_data;
            if (n == 0) begin : first
                always @(posedge clk) r_data <= i_data;
            end else begin : later
                always @(posedge clk) r_data <= tap[n-1].r_data;
            end
        end
    endgenerate
    assign o_data = tap[CYCLES-1].r_data;
endmodule

`default_nettype wire
