#pragma once

#include "engine/model/graph.h"
#include "engine/opencl/api.h"

#include <clblast.h>

namespace weedscope::test {

/// The convolutions and dense layers of a graph, in float32 through CLBlast, with the transfers. Biases, activations,
/// shortcuts and pools are left out, which is in CLBlast's favour.
class ClblastNetwork {
public:
    /// CLBlast's own convolution, or its matrix product on unfolded windows.
    enum class Method : std::uint8_t { Convgemm, Im2col };

    ClblastNetwork(const cl::Device& device, const Graph& graph, std::size_t batch, Method method)
        : m_context(device)
        , m_queue(m_context, device)
        , m_batch(batch)
        , m_method(method)
        , m_pictures(batch * graph.input.size(), 0.5F)
        , m_scores(batch * graph.scoreCount())
    {
        const std::vector<Shape> shapes = tensorShapes(graph);
        std::vector<cl::Buffer> tensors;
        tensors.reserve(shapes.size());
        for (const Shape shape : shapes)
            tensors.push_back(filled(batch * shape.size(), 0.5F));
        for (std::size_t i = 0; i < graph.layers.size(); ++i) {
            const Layer& layer = graph.layers[i];
            if (!layer.isConvolution())
                continue;
            const std::size_t pixels = shapes[i + 1].size() / layer.outChannels();
            m_layers.push_back({shapes[layer.inputs[0]], layer.window, pixels, layer.fanIn(), layer.stage.scale.size(),
                                tensors[layer.inputs[0]], filled(layer.weights.size(), 1.0F / layer.fanIn()),
                                filled(batch * pixels * layer.fanIn(), 0), tensors[i + 1]});
        }
    }

    void run()
    {
        m_queue.enqueueWriteBuffer(m_layers.front().input, CL_FALSE, 0, m_pictures.size() * sizeof(float),
                                   m_pictures.data());
        for (const Convolution& layer : m_layers)
            convolve(layer);
        m_queue.enqueueReadBuffer(m_layers.back().output, CL_TRUE, 0, m_scores.size() * sizeof(float), m_scores.data());
    }

private:
    struct Convolution {
        Shape shape;
        Window window;
        std::size_t pixels, fanIn, channels;
        cl::Buffer input, weights, windows, output;
    };

    static void check(clblast::StatusCode status)
    {
        if (status != clblast::StatusCode::kSuccess)
            throw std::runtime_error("CLBlast failed with " + std::to_string(static_cast<int>(status)));
    }

    [[nodiscard]] cl::Buffer filled(std::size_t count, float value) const
    {
        std::vector<float> values(count, value);
        return {m_context, values.begin(), values.end(), false};
    }

    void convolve(const Convolution& layer)
    {
        using enum clblast::Transpose;
        constexpr auto rows = clblast::Layout::kRowMajor;
        constexpr auto mode = clblast::KernelMode::kCrossCorrelation;
        const auto& [shape, window, pixels, fanIn, channels, input, weights, windows, output] = layer;
        if (pixels == 1) {
            check(clblast::Gemm(rows, kNo, kYes, m_batch, channels, fanIn, 1.0F, input(), 0, fanIn, weights(), 0, fanIn,
                                0.0F, output(), 0, channels, &m_queue()));
        } else if (m_method == Method::Convgemm) {
            check(clblast::Convgemm<float>(mode, shape.channels, shape.height, shape.width, window.height, window.width,
                                           window.padTop, window.padLeft, window.strideY, window.strideX, 1, 1,
                                           channels, m_batch, input(), 0, weights(), 0, output(), 0, &m_queue()));
        } else {
            for (std::size_t picture = 0; picture < m_batch; ++picture)
                check(clblast::Im2col<float>(mode, shape.channels, shape.height, shape.width, window.height,
                                             window.width, window.padTop, window.padLeft, window.strideY,
                                             window.strideX, 1, 1, input(), picture * shape.size(), windows(),
                                             picture * pixels * fanIn, &m_queue()));
            check(clblast::GemmStridedBatched(rows, kNo, kNo, channels, pixels, fanIn, 1.0F, weights(), 0, fanIn, 0,
                                              windows(), 0, pixels, pixels * fanIn, 0.0F, output(), 0, pixels,
                                              pixels * channels, m_batch, &m_queue()));
        }
    }

    cl::Context m_context;
    cl::CommandQueue m_queue;
    std::size_t m_batch;
    Method m_method;
    std::vector<float> m_pictures;
    std::vector<float> m_scores;
    std::vector<Convolution> m_layers;
};

} // namespace weedscope::test
