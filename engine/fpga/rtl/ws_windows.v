`default_nettype none

// Slides a window over a tensor. A row of the window is a run of bytes, which it reads in steps, one a clock: for each
// output row, for each output column, for each row of the window, for each step. Offsets are in bytes, and negative in
// the padding above and to the left.
module ws_windows (
    input  wire                clk,
    input  wire                i_reset,
    input  wire                i_start,
    input  wire        [ 12:0] i_output_height,
    input  wire        [ 12:0] i_output_width,
    input  wire        [ 12:0] i_window_height,
    input  wire        [ 15:0] i_steps,
    input  wire signed [ 19:0] i_base,
    input  wire signed [ 19:0] i_tensor_bytes,
    input  wire signed [ 19:0] i_row_bytes,
    input  wire signed [ 19:0] i_first_row,
    input  wire signed [ 19:0] i_row_stride,
    input  wire signed [ 19:0] i_first_column,
    input  wire signed [ 19:0] i_column_stride,
    input  wire signed [ 19:0] i_window_bytes,
    input  wire signed [ 19:0] i_step_bytes,
    input  wire        [  7:0] i_pad_value,
    // A step waits for its bytes, for the port, and for its weights.
    input  wire                i_source_complete,
    input  wire        [ 19:0] i_source_written,
    input  wire                i_source_blocked,
    input  wire                i_uses_weights,
    // A row of weights has one slot for each of several steps, if they are narrow.
    input  wire        [  3:0] i_last_slot,
    input  wire        [ 19:0] i_weight_rows_loaded,
    output wire                o_busy,
    output reg  signed [ 19:0] o_oldest_needed,
    // With the step.
    output wire                o_step,
    output reg                 o_first,
    output reg                 o_last,
    output reg                 o_in_last_pixel,
    output reg  signed [ 19:0] o_address,
    output reg         [ 15:0] o_weight_row,
    output reg         [  3:0] o_slot,
    // Four and five clocks after it.
    input  wire        [127:0] i_data,
    output reg         [127:0] o_activations
);
    reg               r_counting;
    reg               r_waiting;
    reg        [12:0] r_rows_left;
    reg        [12:0] r_columns_left;
    reg        [12:0] r_window_rows_left;
    reg        [15:0] r_steps_left;
    reg signed [19:0] r_top;
    reg signed [19:0] r_row;
    reg signed [19:0] r_left;
    reg signed [19:0] r_column;
    reg signed [19:0] r_bytes_left;
    reg        [15:0] r_weight_row;
    reg        [ 3:0] r_slot;
    reg               r_first;
    reg signed [19:0] r_last_readable;
    reg               r_source_complete;

    wire ends_row = r_steps_left == 16'd1;
    wire ends_pixel = ends_row && r_window_rows_left == 13'd1;
    wire in_last_column = r_columns_left == 13'd1;
    wire in_last_pixel = in_last_column && r_rows_left == 13'd1;
    wire advance = !r_waiting || o_step;

    assign o_busy = r_counting || r_waiting;
    assign o_step = r_waiting && !i_source_blocked && (r_source_complete || o_address <= r_last_readable) &&
                    (!i_uses_weights || {4'd0, o_weight_row} < i_weight_rows_loaded);

    always @(posedge clk) begin
        r_last_readable   <= i_source_written - 20'd16;
        r_source_complete <= i_source_complete;
        if (i_start) begin
            r_counting         <= 1'b1;
            r_rows_left        <= i_output_height;
            r_columns_left     <= i_output_width;
            r_window_rows_left <= i_window_height;
            r_steps_left       <= i_steps;
            r_top              <= i_first_row;
            r_row              <= i_first_row;
            r_left             <= i_first_column;
            r_column           <= i_first_column;
            r_bytes_left       <= i_window_bytes;
            r_weight_row       <= 16'd0;
            r_slot             <= 4'd0;
            r_first            <= 1'b1;
        end else if (r_counting && advance) begin
            r_first      <= ends_pixel;
            r_weight_row <= ends_pixel ? 16'd0 : r_weight_row + {15'd0, r_slot == i_last_slot};
            r_slot       <= ends_pixel || r_slot == i_last_slot ? 4'd0 : r_slot + 4'd1;
            r_steps_left <= ends_row ? i_steps : r_steps_left - 16'd1;
            r_bytes_left <= ends_row ? i_window_bytes : r_bytes_left - i_step_bytes;
            if (!ends_row) begin
                r_column <= r_column + i_step_bytes;
            end else if (!ends_pixel) begin
                r_window_rows_left <= r_window_rows_left - 13'd1;
                r_row              <= r_row + i_row_bytes;
                r_column           <= r_left;
            end else if (!in_last_column) begin
                r_window_rows_left <= i_window_height;
                r_columns_left     <= r_columns_left - 13'd1;
                r_row              <= r_top;
                r_left             <= r_left + i_column_stride;
                r_column           <= r_left + i_column_stride;
            end else begin
                r_counting         <= !in_last_pixel;
                r_window_rows_left <= i_window_height;
                r_columns_left     <= i_output_width;
                r_rows_left        <= r_rows_left - 13'd1;
                r_top              <= r_top + i_row_stride;
                r_row              <= r_top + i_row_stride;
                r_left             <= i_first_column;
                r_column           <= i_first_column;
            end
        end
        if (i_reset) r_counting <= 1'b0;
    end

    // Of the step's 16 bytes, those from r_low up to both r_high and r_end lie in the tensor and in the window.
    reg               r_row_inside;
    reg signed [19:0] r_low;
    reg signed [19:0] r_high;
    reg signed [19:0] r_end;

    always @(posedge clk) begin
        if (advance) begin
            r_waiting       <= r_counting;
            o_first         <= r_first;
            o_last          <= ends_pixel;
            o_in_last_pixel <= in_last_pixel;
            o_address       <= i_base + r_row + r_column;
            o_weight_row    <= r_weight_row;
            o_slot          <= r_slot;
            o_oldest_needed <= r_counting ? r_top : 20'sd0;
            r_row_inside    <= r_row >= 0 && r_row < i_tensor_bytes;
            r_low           <= -r_column;
            r_high          <= i_row_bytes - r_column;
            r_end           <= r_bytes_left;
        end
        if (i_reset) r_waiting <= 1'b0;
    end

    function [15:0] bytes_below(input signed [19:0] count);
        bytes_below = count[19] ? 16'h0000 : |count[18:4] ? 16'hffff : ~(16'hffff << count[3:0]);
    endfunction

    reg  [15:0] r_inside;
    wire [15:0] is_inside;

    ws_delay #(16, 3) inside_delay (clk, r_inside, is_inside);

    integer n;
    always @(posedge clk) begin
        r_inside <= {16{r_row_inside}} & ~bytes_below(r_low) & bytes_below(r_high) & bytes_below(r_end);
        for (n = 0; n < 16; n = n + 1) o_activations[8*n+:8] <= is_inside[n] ? i_data[8*n+:8] : i_pad_value;
    end
endmodule

`default_nettype wire
