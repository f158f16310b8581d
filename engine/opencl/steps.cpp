#include "engine/opencl/steps.h"

namespace weedscope::opencl {
namespace {

Step stepOf(std::vector<std::string> files, int groupItems)
{
    Step step;
    step.form.files = std::move(files);
    step.form.define("GROUP_ITEMS", groupItems);
    step.groupItems = groupItems;
    step.groupTasks = groupItems;
    return step;
}

void defineOutput(KernelForm& form, const Window& window, Shape output)
{
    form.define("STRIDE_Y", window.strideY);
    form.define("STRIDE_X", window.strideX);
    form.define("OUT_HEIGHT", output.height);
    form.define("OUT_WIDTH", output.width);
    form.define("CHANNELS", output.channels);
}

std::vector<std::string> convolutionFiles(bool binary, const Tuning& tuning)
{
    if (tuning.isTask())
        return {"stage", "window", "convolution_task"};
    const char* products = tuning.isTiled() ? "tiled_products" : binary ? "sign_products" : "byte_products";
    return {"stage", "window", products, "convolution"};
}

} // namespace

Shape planeOf(Shape input, const Window& window)
{
    return {input.height + window.padTop + window.padBottom, input.width + window.padLeft + window.padRight,
            input.channels};
}

Step convolutionStep(const Layer& layer, Shape input, Shape output, const Tuning& tuning)
{
    const bool binary = layer.operation == Operation::BinaryConvolution;
    const Tiling tiling = tilingFor(layer, input, output, tuning);
    Step step = stepOf(convolutionFiles(binary, tuning), tiling.pixelItems * tiling.channelItems);
    step.weights = packWeights(layer, input.channels, tiling, tuning);
    step.pictureTasks = static_cast<std::size_t>(output.height) * output.width;
    step.groupTasks = static_cast<std::size_t>(tiling.pixelItems) * tiling.pixels;
    step.channelGroups = divideUp(output.channels, tiling.channelItems * tiling.vectors * tuning.lanes());

    KernelForm& form = step.form;
    defineOutput(form, layer.window, output);
    form.define("IS_BINARY", binary);
    form.define("FAN_IN", static_cast<int>(layer.fanIn()));
    form.macros["UNIT"] = binary ? "uint" : "uchar";
    form.macros["WEIGHT"] = binary ? "uint" : tiling.widensWeights ? "float" : "char";
    form.macros["NUMBER"] = binary ? "uint" : !tuning.isTask() && sumsFitFloats(layer) ? "float" : "int";

    const Shape plane = planeOf(input, layer.window);
    const int pixelUnits = unitsPerPixel(layer, input.channels);
    form.define("PLANE_HEIGHT", plane.height);
    form.define("PIXEL_UNITS", pixelUnits);
    form.define("ROW_PITCH", plane.width * pixelUnits);
    form.define("ROW_UNITS", layer.window.width * pixelUnits);
    form.define("UNITS", layer.window.height * layer.window.width * pixelUnits);

    form.define("PIXEL_ITEMS", tiling.pixelItems);
    form.define("CHANNEL_ITEMS", tiling.channelItems);
    form.define("PIXELS", tiling.pixels);
    form.define("VECTORS", tiling.vectors);
    form.define("PACKED_UNITS", tiling.packedUnits);
    if (tuning.isTiled())
        form.define("TILE_UNITS", tiling.tileUnits);
    if (tuning.isTask()) {
        form.define("TURN_UNITS", tiling.turnUnits);
        form.define("KEEPS_WEIGHTS", tiling.keepsWeights);
    }
    return step;
}

Step poolStep(const Layer& layer, Shape input, Shape output, const Tuning& tuning)
{
    Step step = stepOf({"stage", "pool_window", tuning.isTask() ? "pool_task" : "pool"}, tuning.groupItems);
    step.pictureTasks =
        static_cast<std::size_t>(output.height) * output.width * divideUp(input.channels, tuning.lanes());

    KernelForm& form = step.form;
    defineOutput(form, layer.window, {output.height, output.width, input.channels});
    form.define("TAKES_LARGEST", layer.operation == Operation::MaxPool);
    form.define("IN_HEIGHT", input.height);
    form.define("IN_WIDTH", input.width);
    form.define("WINDOW_HEIGHT", layer.window.height);
    form.define("WINDOW_WIDTH", layer.window.width);
    form.define("IS_PADDED", planeOf(input, layer.window) != input);
    form.define("PAD_TOP", layer.window.padTop);
    form.define("PAD_LEFT", layer.window.padLeft);
    form.define("PAD_VALUE", layer.padValue);
    return step;
}

Step borderStep(Shape input, const Window& window, const Tuning& tuning)
{
    const Shape plane = planeOf(input, window);
    const int rowBytes = input.width * input.channels;
    const int span = tuning.style == Tuning::Style::Processor ? rowBytes : 4;
    Step step = stepOf({"border_span", tuning.isTask() ? "border_task" : "border"}, tuning.groupItems);
    step.pictureTasks = static_cast<std::size_t>(input.height) * divideUp(rowBytes, span);

    KernelForm& form = step.form;
    form.define("SPAN", span);
    form.define("IN_HEIGHT", input.height);
    form.define("ROW_BYTES", rowBytes);
    form.define("BORDER_ROWS", plane.height - input.height);
    form.define("PLANE_ROW_BYTES", plane.width * plane.channels);
    form.define("PLANE_FIRST", (window.padTop * plane.width + window.padLeft) * plane.channels);
    return step;
}

} // namespace weedscope::opencl
