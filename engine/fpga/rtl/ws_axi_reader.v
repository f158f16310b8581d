`default_nettype none

// Streams the first rows of the program in, then the picture, then the rest, in bursts of 128 bytes with up to eight
// under way. It asks only for what it has room for, and so is always ready for data.
module ws_axi_reader #(
    parameter CHANNELS  = 32,
    parameter RING_BITS = 9
) (
    input  wire        clk,
    input  wire        i_reset,
    input  wire        i_start,
    // The whole program is still in the ring.
    input  wire        i_keep_program,
    input  wire [31:7] i_program_address,
    input  wire [19:0] i_program_rows,
    input  wire [31:7] i_picture_address,
    input  wire [12:0] i_picture_bursts,
    input  wire [19:0] i_rows_released,
    output reg  [63:0] o_data,
    output reg         o_program_write,
    output reg  [27:0] o_program_word,
    output wire [19:0] o_rows_loaded,
    output reg         o_picture_write,
    output reg  [19:0] o_picture_written,
    output reg         o_picture_complete,
    output reg         o_error,
    output reg  [31:0] m_axi_araddr,
    output reg         m_axi_arvalid,
    input  wire        m_axi_arready,
    input  wire [63:0] m_axi_rdata,
    input  wire [ 1:0] m_axi_rresp,
    input  wire        m_axi_rlast,
    input  wire        m_axi_rvalid
);
    localparam ROW_WORD_BITS = $clog2(CHANNELS) + 1;
    localparam ROW_BURST_BITS = ROW_WORD_BITS - 4;

    reg         r_active;
    reg  [24:0] r_program_bursts;
    reg  [12:0] r_picture_bursts;
    reg         r_program_wanted, r_picture_wanted, r_ring_is_low;
    // Whether each burst under way is of the picture.
    reg  [ 7:0] r_kinds;
    reg  [ 3:0] r_asked, r_answered;
    wire [19:0] row_to_ask = r_program_bursts[ROW_BURST_BITS+:20];
    wire [19:0] rows_held = row_to_ask - i_rows_released;
    wire [ 3:0] under_way = r_asked - r_answered;
    wire        ask = !m_axi_arvalid && under_way < 4'd8 && (r_program_wanted || r_picture_wanted);
    wire        of_picture = r_picture_wanted && !(r_program_wanted && r_ring_is_low);

    assign o_rows_loaded = o_program_word[ROW_WORD_BITS+:20];

    // An address is valid for at least a clock, in which the two wishes catch up with the counts.
    always @(posedge clk) begin
        r_program_wanted <= r_active && row_to_ask < i_program_rows && rows_held < 1 << RING_BITS;
        r_ring_is_low    <= rows_held < 20'd8;
        r_picture_wanted <= r_active && r_picture_bursts < i_picture_bursts;
        if (m_axi_arready) m_axi_arvalid <= 1'b0;
        if (ask) begin
            m_axi_arvalid         <= 1'b1;
            m_axi_araddr          <= {of_picture ? i_picture_address + {12'd0, r_picture_bursts} : i_program_address + r_program_bursts, 7'd0};
            r_kinds[r_asked[2:0]] <= of_picture;
            r_asked               <= r_asked + 4'd1;
            if (of_picture) r_picture_bursts <= r_picture_bursts + 13'd1;
            else r_program_bursts <= r_program_bursts + 25'd1;
        end
        if (r_picture_bursts == i_picture_bursts && row_to_ask == i_program_rows) r_active <= 1'b0;

        o_data             <= m_axi_rdata;
        o_picture_write    <= m_axi_rvalid && r_kinds[r_answered[2:0]];
        o_program_write    <= m_axi_rvalid && !r_kinds[r_answered[2:0]];
        o_error            <= m_axi_rvalid && m_axi_rresp != 2'b00;
        o_picture_complete <= o_picture_written[19:7] == i_picture_bursts;
        if (m_axi_rvalid && m_axi_rlast) r_answered <= r_answered + 4'd1;
        if (o_picture_write) o_picture_written <= o_picture_written + 20'd8;
        if (o_program_write) o_program_word <= o_program_word + 28'd1;

        if (i_start) begin
            r_active           <= 1'b1;
            r_picture_bursts   <= 13'd0;
            o_picture_written  <= 20'd0;
            o_picture_complete <= 1'b0;
            if (!i_keep_program) begin
                r_program_bursts <= 25'd0;
                o_program_word   <= 28'd0;
            end
        end
        if (i_reset) begin
            r_active      <= 1'b0;
            m_axi_arvalid <= 1'b0;
            r_asked       <= 4'd0;
            r_answered    <= 4'd0;
        end
    end
endmodule

`default_nettype wire
