`default_nettype none

// Takes the program's passes one after another. A pass is a header row in the ring, and then its weights or constants.
module ws_sequencer #(
    parameter CHANNELS  = 32,
    parameter RING_BITS = 9
) (
    input  wire                 clk,
    input  wire                 i_reset,
    input  wire                 i_start,
    output wire                 o_busy,
    input  wire [         19:0] i_rows_loaded,
    input  wire                 i_picture_complete,
    // Rows before this one may be written over.
    output reg  [         19:0] o_rows_released,
    output wire [RING_BITS-1:0] o_ring_row,
    output wire                 o_take_header,
    // From the header.
    input  wire [         15:0] i_rows,
    input  wire [         15:0] i_entries,
    input  wire                 i_loads_thresholds,
    input  wire                 i_loads_table,
    input  wire                 i_has_shortcut,
    input  wire                 i_is_last,
    output reg                  o_pass_start,
    output reg                  o_pass_end,
    output reg  [         19:0] o_own_rows_loaded,
    input  wire                 i_units_busy,
    input  wire                 i_weight_step,
    input  wire                 i_in_last_pixel,
    input  wire [         15:0] i_weight_row,
    // An entry of the thresholds or the table, three clocks before its row.
    output wire                 o_entry_valid,
    output reg  [          7:0] o_entry
);
    localparam [2:0] IDLE = 3'd0, AWAIT = 3'd1, FETCH = 3'd2, PREPARE = 3'd3, LOAD = 3'd4, RUN = 3'd5, DRAIN = 3'd6;
    // From the last step until its last bytes have left the stage.
    localparam [31:0] DRAIN_CLOCKS = 17 + CHANNELS / 16;

    reg  [ 2:0] r_state;
    reg  [ 4:0] r_clocks;
    reg  [19:0] r_header_row;
    reg  [19:0] r_first_row;
    wire [15:0] weight_row;
    wire        is_last_use;
    wire        loads = i_loads_thresholds || i_loads_table;
    // A row holds 16 entries of thresholds, or the whole table.
    wire [15:0] entry_row = i_loads_table ? 16'd0 : {12'd0, o_entry[7:4]};
    wire [19:0] row = r_state == FETCH ? r_header_row : r_first_row + {4'd0, r_state == LOAD ? entry_row : weight_row};
    wire        unused = &{1'b0, row[19:RING_BITS], i_entries[15:9]};

    // So that the weights meet the activations, five clocks after their step.
    ws_delay #(17, 2) weight_delay (clk, {i_weight_step && i_in_last_pixel, i_weight_row}, {is_last_use, weight_row});

    assign o_busy        = r_state != IDLE || o_pass_end;
    assign o_ring_row    = row[RING_BITS-1:0];
    assign o_take_header = r_state == FETCH && r_clocks == 5'd0;
    assign o_entry_valid = r_state == LOAD;

    always @(posedge clk) begin
        o_pass_start      <= 1'b0;
        o_pass_end        <= 1'b0;
        o_own_rows_loaded <= i_rows_loaded - r_first_row;
        if (r_clocks != 5'd0) r_clocks <= r_clocks - 5'd1;
        // The last pixel frees its weights as it goes, which lets a dense layer be larger than the ring.
        if (is_last_use) o_rows_released <= row;
        case (r_state)
            AWAIT:
            if (i_rows_loaded > r_header_row) begin
                r_state     <= FETCH;
                r_clocks    <= 5'd3;
                r_first_row <= r_header_row + 20'd1;
            end
            FETCH:
            if (o_take_header) begin
                r_state         <= PREPARE;
                o_rows_released <= r_header_row;
                o_entry         <= 8'd0;
            end
            PREPARE:
            if (loads) begin
                if (o_own_rows_loaded >= {4'd0, i_rows}) r_state <= LOAD;
            end else if (i_picture_complete || !i_has_shortcut) begin
                r_state      <= RUN;
                o_pass_start <= 1'b1;
            end
            LOAD: begin
                o_entry <= o_entry + 8'd1;
                if ({1'b0, o_entry} + 9'd1 == i_entries[8:0]) r_state <= RUN;
            end
            RUN:
            if (!o_pass_start && !i_units_busy && i_picture_complete) begin
                r_state  <= DRAIN;
                r_clocks <= DRAIN_CLOCKS[4:0];
            end
            DRAIN:
            if (r_clocks == 5'd0) begin
                r_state         <= i_is_last ? IDLE : AWAIT;
                o_pass_end      <= 1'b1;
                r_header_row    <= r_first_row + {4'd0, i_rows};
                o_rows_released <= r_first_row + {4'd0, i_rows};
            end
            default: begin
                r_state         <= i_start ? AWAIT : IDLE;
                r_header_row    <= 20'd0;
                o_rows_released <= 20'd0;
            end
        endcase
        if (i_reset) r_state <= IDLE;
    end
endmodule

`default_nettype wire
