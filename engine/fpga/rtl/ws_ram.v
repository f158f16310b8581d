`default_nettype none

// A block RAM with one port for each direction. Data follows its address by one clock. Nothing uses a word that is read
// in the clock in which it is written.
module ws_ram #(
    parameter WIDTH        = 8,
    parameter ADDRESS_BITS = 8
) (
    input  wire                    clk,
    input  wire                    i_write,
    input  wire [ADDRESS_BITS-1:0] i_write_address,
    input  wire [       WIDTH-1:0] i_write_data,
    input  wire [ADDRESS_BITS-1:0] i_read_address,
    output reg  [       WIDTH-1:0] o_read_data
);
    (* no_rw_check *) reg [WIDTH-1:0] r_words[0:(1<<ADDRESS_BITS)-1];

    always @(posedge clk) begin
        if (i_write) r_words[i_write_address] <= i_write_data;
        o_read_data <= r_words[i_read_address];
    end
endmodule

`default_nettype wire
