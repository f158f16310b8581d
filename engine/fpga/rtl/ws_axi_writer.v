`default_nettype none

// Copies a tensor out, 8 bytes at a time. That is slow, but a picture's scores are only a few words.
module ws_axi_writer (
    input  wire        clk,
    input  wire        i_reset,
    input  wire        i_start,
    input  wire [19:0] i_source,
    input  wire [19:0] i_words,
    input  wire [31:3] i_target,
    output wire        o_busy,
    output reg         o_error,
    output reg  [19:0] o_source_address,
    input  wire [63:0] i_source_data,
    output wire [31:0] m_axi_awaddr,
    output reg         m_axi_awvalid,
    input  wire        m_axi_awready,
    output reg  [63:0] m_axi_wdata,
    output reg         m_axi_wvalid,
    input  wire        m_axi_wready,
    input  wire [ 1:0] m_axi_bresp,
    input  wire        m_axi_bvalid
);
    localparam [2:0] MEMORY_CLOCKS = 3'd4;

    reg  [19:0] r_words_left;
    reg  [31:3] r_target;
    reg  [ 2:0] r_clocks;
    reg  [ 3:0] r_unanswered;
    wire        send = r_words_left != 20'd0 && r_clocks == 3'd0 && !m_axi_awvalid && !m_axi_wvalid && r_unanswered < 4'd8;

    assign m_axi_awaddr = {r_target, 3'd0};
    assign o_busy       = r_words_left != 20'd0 || r_unanswered != 4'd0;

    always @(posedge clk) begin
        o_error      <= m_axi_bvalid && m_axi_bresp != 2'b00;
        r_unanswered <= r_unanswered + {3'd0, send} - {3'd0, m_axi_bvalid};
        if (r_clocks != 3'd0) r_clocks <= r_clocks - 3'd1;
        if (m_axi_wready) m_axi_wvalid <= 1'b0;
        if (m_axi_awvalid && m_axi_awready) begin
            m_axi_awvalid <= 1'b0;
            r_target      <= r_target + 29'd1;
        end
        if (i_start) begin
            r_words_left     <= i_words;
            r_target         <= i_target;
            o_source_address <= i_source;
            r_clocks         <= MEMORY_CLOCKS;
        end else if (send) begin
            m_axi_awvalid    <= 1'b1;
            m_axi_wvalid     <= 1'b1;
            m_axi_wdata      <= i_source_data;
            r_words_left     <= r_words_left - 20'd1;
            o_source_address <= o_source_address + 20'd8;
            r_clocks         <= MEMORY_CLOCKS;
        end
        if (i_reset) begin
            r_words_left  <= 20'd0;
            r_unanswered  <= 4'd0;
            m_axi_awvalid <= 1'b0;
            m_axi_wvalid  <= 1'b0;
        end
    end
endmodule

`default_nettype wire
