`default_nettype none

// All but the buses: the ring, the memories and the datapath, under the header of the present pass.
module ws_core #(
    parameter CHANNELS   = 32,
    parameter INT8_BYTES = 11,
    parameter PAIRED     = 1,
    parameter RING_BITS  = 9,
    parameter PING_BITS  = 16,
    parameter PONG_BITS  = 17,
    parameter LINE_BITS  = 14
) (
    input  wire        clk,
    input  wire        i_reset,
    input  wire        i_start,
    output wire        o_busy,
    output wire        o_pass_end,
    output wire [ 8:0] o_layer,
    input  wire [63:0] i_data,
    input  wire        i_program_write,
    input  wire [27:0] i_program_word,
    input  wire [19:0] i_rows_loaded,
    output wire [19:0] o_rows_released,
    input  wire        i_picture_write,
    input  wire [19:0] i_picture_written,
    input  wire        i_picture_complete,
    output wire        o_store_start,
    output wire [19:0] o_store_source,
    output wire [19:0] o_store_words,
    output wire [19:0] o_store_first_word,
    input  wire        i_store_busy,
    input  wire [19:0] i_store_address,
    output wire [63:0] o_store_data
);
    localparam WORD_BITS = RING_BITS + $clog2(CHANNELS) + 1;
    localparam [31:0] LAST_INT8_SLOT = 16 / INT8_BYTES - 1;

    wire [128*CHANNELS-1:0] row;
    wire [   RING_BITS-1:0] ring_row;
    wire                    take_header;
    reg  [ 96*CHANNELS-1:0] r_constants;
    reg  [           511:0] r_pass;

    ws_weight_ring #(CHANNELS, RING_BITS) ring (clk, i_program_write, i_program_word[WORD_BITS-1:0], i_data, ring_row, row);

    // In a header, each channel has 12 bytes of constants. The other 4 of the first 16 channels describe the pass.
    integer n;
    always @(posedge clk)
        if (take_header) begin
            for (n = 0; n < CHANNELS; n = n + 1) r_constants[96*n+:96] <= row[128*n+:96];
            for (n = 0; n < 16; n = n + 1) r_pass[32*n+:32] <= row[128*n+96+:32];
        end

    // The fields of engine/fpga/pass.h, last first.
    wire is_int8, is_binary, is_sum, is_maximum, loads_thresholds, loads_table, stores, is_last;
    wire makes_signs, has_shortcut, uses_table, clamps, input_side, shortcut_side, output_side;
    wire [4:0] leak_shift, shift;
    wire [6:0] channels;
    wire [7:0] pad_value;
    wire [12:0] output_height, output_width, window_height, input_channels;
    wire [15:0] rows, steps;
    wire [19:0] source, tensor_bytes, row_bytes, first_row, row_stride, first_column, column_stride, window_bytes;
    wire [19:0] step_bytes, excess, shortcut, shortcut_pixel_bytes, target, target_pixel_bytes;
    assign {target_pixel_bytes, target, shortcut_pixel_bytes, shortcut, excess, step_bytes, window_bytes, column_stride,
            first_column, row_stride, first_row, row_bytes, tensor_bytes, source, steps, rows, input_channels,
            window_height, output_width, output_height, o_layer, pad_value, channels, shift, leak_shift, output_side,
            shortcut_side, input_side, clamps, uses_table, has_shortcut, makes_signs, is_last, stores, loads_table,
            loads_thresholds, is_maximum, is_sum, is_binary, is_int8} = r_pass[412:0];

    wire        pass_start, windows_busy, signs_complete, step, first, last, in_last_pixel, entry_valid;
    wire        uses_weights = is_int8 || is_binary;
    wire [ 3:0] slot;
    wire [ 7:0] entry;
    wire [15:0] weight_row;
    wire [19:0] own_rows_loaded;

    ws_sequencer #(CHANNELS, RING_BITS) sequencer (
        .clk               (clk),
        .i_reset           (i_reset),
        .i_start           (i_start),
        .o_busy            (o_busy),
        .i_rows_loaded     (i_rows_loaded),
        .i_picture_complete(i_picture_complete),
        .o_rows_released   (o_rows_released),
        .o_ring_row        (ring_row),
        .o_take_header     (take_header),
        .i_rows            (rows),
        .i_entries         (steps),
        .i_loads_thresholds(loads_thresholds),
        .i_loads_table     (loads_table),
        .i_has_shortcut    (has_shortcut),
        .i_is_last         (is_last),
        .o_pass_start      (pass_start),
        .o_pass_end        (o_pass_end),
        .o_own_rows_loaded (own_rows_loaded),
        .i_units_busy      (windows_busy || !signs_complete || i_store_busy),
        .i_weight_step     (step && uses_weights),
        .i_in_last_pixel   (in_last_pixel),
        .i_weight_row      (weight_row),
        .o_entry_valid     (entry_valid),
        .o_entry           (entry)
    );

    // Thresholds and tables come from the first 256 bytes of a row.
    wire [   7:0] row_entry, slice_entry, table_entry;
    wire          row_valid, slice_valid, table_valid;
    wire [2047:0] first_bytes = row[2047:0];
    wire [   3:0] slice = loads_table ? row_entry[7:4] : row_entry[3:0];
    reg  [ 127:0] r_slice;
    reg  [   7:0] r_table_byte;

    ws_delay #(9, 3) row_delay (clk, {entry_valid, entry}, {row_valid, row_entry});
    ws_delay #(9, 1) slice_delay (clk, {row_valid, row_entry}, {slice_valid, slice_entry});
    ws_delay #(9, 1) table_delay (clk, {slice_valid, slice_entry}, {table_valid, table_entry});

    always @(posedge clk) begin
        if (row_valid) r_slice <= first_bytes[128*slice+:128];
        r_table_byte <= r_slice[8*slice_entry[3:0]+:8];
    end

    wire         front_blocked, shortcut_read;
    wire [ 15:0] output_mask;
    wire [ 19:0] window_address, sign_source_address, shortcut_address, output_address, oldest_needed, signs_written;
    wire [ 19:0] front_address = is_binary ? sign_source_address : stores ? i_store_address : window_address;
    wire [127:0] front_data, shortcut_data, output_data, signs, activations;
    wire [511:0] sums;
    wire [ 31:0] sums_excess;
    wire unused = &{1'b0, r_pass[511:413], i_program_word[27:WORD_BITS], front_address[19:PONG_BITS],
                    shortcut_address[19:PONG_BITS], output_address[19:PONG_BITS]};

    assign o_store_start      = pass_start && stores;
    assign o_store_source     = source;
    assign o_store_words      = tensor_bytes;
    assign o_store_first_word = target;
    assign o_store_data       = front_data[63:0];

    ws_feature_memories #(PING_BITS, PONG_BITS) features (
        .clk               (clk),
        .i_picture_write   (i_picture_write),
        .i_picture_address (i_picture_written[PING_BITS-1:0]),
        .i_picture_data    (i_data),
        .i_output_side     (output_side),
        .i_output_mask     (output_mask),
        .i_output_address  (output_address[PONG_BITS-1:0]),
        .i_output_data     (output_data),
        .i_shortcut_read   (shortcut_read),
        .i_shortcut_side   (shortcut_side),
        .i_shortcut_address(shortcut_address[PONG_BITS-1:0]),
        .o_shortcut_data   (shortcut_data),
        .i_front_side      (input_side),
        .i_front_address   (front_address[PONG_BITS-1:0]),
        .o_front_blocked   (front_blocked),
        .o_front_data      (front_data)
    );

    ws_line_buffer #(LINE_BITS) line_buffer (
        .clk              (clk),
        .i_reset          (i_reset),
        .i_threshold_write(slice_valid && loads_thresholds),
        .i_threshold_index(slice_entry),
        .i_thresholds     (r_slice),
        .i_start          (pass_start && makes_signs),
        .i_source         (source),
        .i_source_channels(input_channels),
        .i_sign_bytes     (tensor_bytes),
        .o_source_address (sign_source_address),
        .i_source_blocked (front_blocked),
        .i_source_data    (front_data),
        .i_oldest_needed  (oldest_needed),
        .i_windows_busy   (windows_busy),
        .o_written        (signs_written),
        .o_complete       (signs_complete),
        .i_read_address   (window_address[LINE_BITS-1:0]),
        .o_read_data      (signs)
    );

    ws_windows windows (
        .clk                 (clk),
        .i_reset             (i_reset),
        .i_start             (pass_start && (uses_weights || is_sum || is_maximum)),
        .i_output_height     (output_height),
        .i_output_width      (output_width),
        .i_window_height     (window_height),
        .i_steps             (steps),
        .i_base              (is_binary ? 20'd0 : source),
        .i_tensor_bytes      (tensor_bytes),
        .i_row_bytes         (row_bytes),
        .i_first_row         (first_row),
        .i_row_stride        (row_stride),
        .i_first_column      (first_column),
        .i_column_stride     (column_stride),
        .i_window_bytes      (window_bytes),
        .i_step_bytes        (step_bytes),
        .i_pad_value         (pad_value),
        .i_source_complete   (is_binary ? signs_complete : i_picture_complete),
        .i_source_written    (is_binary ? signs_written : i_picture_written),
        .i_source_blocked    (front_blocked && !is_binary),
        .i_uses_weights      (uses_weights),
        .i_last_slot         (is_int8 ? LAST_INT8_SLOT[3:0] : 4'd0),
        .i_weight_rows_loaded(own_rows_loaded),
        .o_busy              (windows_busy),
        .o_oldest_needed     (oldest_needed),
        .o_step              (step),
        .o_first             (first),
        .o_last              (last),
        .o_in_last_pixel     (in_last_pixel),
        .o_address           (window_address),
        .o_weight_row        (weight_row),
        .o_slot              (slot),
        .i_data              (is_binary ? signs : front_data),
        .o_activations       (activations)
    );

    ws_array #(CHANNELS, INT8_BYTES, PAIRED) array (
        .clk           (clk),
        .i_int8        (is_int8),
        .i_binary      (is_binary),
        .i_maximum     (is_maximum),
        .i_fixed_excess(excess),
        .i_step        (step),
        .i_first       (first),
        .i_last        (last),
        .i_slot        (slot),
        .i_activations (activations),
        .i_weights     (row),
        .o_sums        (sums),
        .o_excess      (sums_excess)
    );

    ws_stage #(CHANNELS) stage (
        .clk                   (clk),
        .i_start               (pass_start),
        .i_channels            (channels),
        .i_constants           (r_constants),
        .i_leak_shift          (leak_shift),
        .i_shift               (shift),
        .i_clamps              (clamps),
        .i_uses_table          (uses_table),
        .i_has_shortcut        (has_shortcut),
        .i_shortcut            (shortcut),
        .i_shortcut_pixel_bytes(shortcut_pixel_bytes),
        .i_output              (target),
        .i_output_pixel_bytes  (target_pixel_bytes),
        .i_table_write         (table_valid && loads_table),
        .i_table_index         (table_entry),
        .i_table_entry         (r_table_byte),
        .i_last_step           (step && last),
        .o_shortcut_read       (shortcut_read),
        .o_shortcut_address    (shortcut_address),
        .i_shortcut_data       (shortcut_data),
        .i_sums                (sums),
        .i_excess              (sums_excess),
        .o_mask                (output_mask),
        .o_address             (output_address),
        .o_data                (output_data)
    );
endmodule

`default_nettype wire
