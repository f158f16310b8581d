`default_nettype none

// Reads and writes 16 bytes a clock at any address, so that tensors need no padding and windows no alignment. Byte n
// lives in bank n mod 16. Data follows its address by four clocks.
module ws_byte_memory #(
    parameter ADDRESS_BITS = 14
) (
    input  wire                    clk,
    input  wire [            15:0] i_write_mask,
    input  wire [ADDRESS_BITS-1:0] i_write_address,
    input  wire [           127:0] i_write_data,
    input  wire [ADDRESS_BITS-1:0] i_read_address,
    output reg  [           127:0] o_read_data
);
    localparam ROW_BITS = ADDRESS_BITS - 4;

    // Byte n of the result is byte n + places of the word.
    function [127:0] rotated(input [127:0] word, input [3:0] places);
        reg [127:0] step;
        begin
            step    = places[0] ? {word[7:0], word[127:8]} : word;
            step    = places[1] ? {step[15:0], step[127:16]} : step;
            step    = places[2] ? {step[31:0], step[127:32]} : step;
            rotated = places[3] ? {step[63:0], step[127:64]} : step;
        end
    endfunction

    wire [ROW_BITS-1:0] write_row = i_write_address[ADDRESS_BITS-1:4];
    wire [ROW_BITS-1:0] read_row = i_read_address[ADDRESS_BITS-1:4];
    wire [ROW_BITS-1:0] next_write_row = write_row + 1'b1;
    wire [ROW_BITS-1:0] next_read_row = read_row + 1'b1;
    // The banks before the first byte's hold the bytes that spill into the next row.
    wire [        15:0] write_spills = ~(16'hffff << i_write_address[3:0]);
    wire [        15:0] read_spills = ~(16'hffff << i_read_address[3:0]);
    wire [         3:0] write_places = -i_write_address[3:0];
    wire [        31:0] masks = {2{i_write_mask}};
    wire [         3:0] read_places;
    wire [       127:0] banks;
    reg  [        15:0] r_write_mask;
    reg  [       127:0] r_write_data;
    reg  [       127:0] r_banks;

    ws_delay #(4, 3) places_delay (clk, i_read_address[3:0], read_places);

    always @(posedge clk) begin
        r_write_mask <= masks[{1'b0, write_places}+:16];
        r_write_data <= rotated(i_write_data, write_places);
        r_banks      <= banks;
        o_read_data  <= rotated(r_banks, read_places);
    end

    genvar n;
    generate
        for (n = 0; n < 16; n = n + 1) begin : bank
            reg [ROW_BITS-1:0] r_write_row;
            reg [ROW_BITS-1:0] r_read_row;
            always @(posedge clk) begin
                r_write_row <= write_spills[n] ? next_write_row : write_row;
                r_read_row  <= read_spills[n] ? next_read_row : read_row;
            end
            ws_ram #(8, ROW_BITS) ram (clk, r_write_mask[n], r_write_row, r_write_data[8*n+:8], r_read_row, banks[8*n+:8]);
        end
    endgenerate
endmodule

`default_nettype wire
