#pragma once

#include "engine/model/model.h"
#include "engine/video/video_writer.h"
#include "tests/support/fixtures.h"

// A drive over made-up ground, and a model that names its plants by their colour.
namespace weedscope::test {

inline constexpr int filmFrames = 36;
inline constexpr Size filmSize = {320, 240};
inline constexpr int filmPlantSide = 40;

/// Green is Lantana, teal is Parkinsonia, and brown is Soil.
inline std::string colourModel(const Scratch& scratch)
{
    constexpr int side = 8;
    Layer dense;
    dense.name = "colours";
    dense.operation = Operation::Int8Convolution;
    dense.inputs = {0};
    dense.window = {side, side};
    for (const std::array<std::int8_t, 3> rgb : {std::array<std::int8_t, 3>{0, 1, -1}, {-1, 0, 1}, {4, -4, 0}})
        for (int pixel = 0; pixel < side * side; ++pixel)
            dense.weights.insert(dense.weights.end(), rgb.begin(), rgb.end());
    dense.stage = OutputStage::identity(3);
    const Model model{{{side, side, 3}, {dense}}, {"Lantana", "Parkinsonia", "Soil"}, {0.2 / (side * side)}, {}};
    return scratch.write("colours.onnx", toOnnx(model));
}

/// Three Lantana and two Parkinsonia come in at the top, and each is whole in many frames.
inline Image filmFrame(int number)
{
    struct Plant {
        int x, y;
        bool isTeal;
    };
    constexpr std::array<Plant, 5> plants = {
        {{30, 40, false}, {200, -50, true}, {110, -90, false}, {250, -150, false}, {40, -190, true}}};
    Image image{filmSize, {}};
    for (int y = 0; y < filmSize.height; ++y) {
        for (int x = 0; x < filmSize.width; ++x) {
            const int ground = y - 8 * number;
            std::array<int, 3> rgb = {120, 90, 60};
            for (const Plant& plant : plants)
                if (x >= plant.x && x < plant.x + filmPlantSide && ground >= plant.y &&
                    ground < plant.y + filmPlantSide)
                    rgb = {35, 170, plant.isTeal ? 130 : 40};
            const unsigned clod = (x / 8 * 7919U + (ground + 1000) / 8 * 104729U) * 2654435761U >> 27;
            for (const int value : rgb)
                image.pixels.push_back(value + clod);
        }
    }
    return image;
}

/// At 30 frames a second.
inline std::string madeFilm(const Scratch& scratch, const std::string& name = "drive.mp4")
{
    VideoWriter writer(scratch.path(name));
    for (int number = 0; number < filmFrames; ++number)
        writer.write(filmFrame(number), number / 30.0);
    writer.finish();
    return scratch.path(name);
}

} // namespace weedscope::test
