#pragma once

#include "engine/model/foreign_file.h"
#include "engine/model/qonnx_activation.h"
#include "engine/model/qonnx_inputs.h"

#include <set>

namespace weedscope::qonnx {

/// Builds the integer graph of a chain of operations on real numbers. What has no exact equal is thrown as Error.
class Builder {
public:
    /// The input has its normalisation.
    explicit Builder(const PictureInput& input);

    /// Of the latest tensor.
    [[nodiscard]] Shape shape() const { return m_shape; }

    /// Its operand has a value for each channel.
    void apply(Step step);
    /// The weights are [out][y][x][in], and there is a bias for each output. Past the border lies `padValue`.
    void convolve(const std::string& name, const Window& window, float padValue, const std::vector<float>& weights,
                  const std::vector<double>& biases);
    void maxPool(const std::string& name, const Window& window);
    /// The padding counts in the average.
    void averagePool(const std::string& name, const Window& window, float padValue);

    /// Returns the graph, and how many times the file's outputs its scores are.
    std::pair<Graph, double> finish();

private:
    /// A max pool of sums, which has to wait until they are bytes.
    struct EarlyPool {
        Layer layer;
        std::size_t stepsBefore;
    };

    Layer newLayer(const std::string& name, Operation operation, int channels, const Window& window = {});
    void mixColours(const std::string& name, std::vector<std::int8_t> weights, int shift);
    void advance(const Window& window, int channels);
    void startSums(Layer layer, std::vector<Line> lines);
    /// For thresholds that no stage fits: an output for each of them, and a layer that counts those. Returns its
    /// tensor.
    int addCounting(const Layer& layer, const std::vector<Staircase>& staircases);
    /// Ends the layer whose sums are waiting, at its quantiser.
    void storeSums();
    void makeBytesRise();
    [[nodiscard]] std::vector<Table> tables() const;
    /// Each channel's value as a line over its byte. The layer gets its input and its padding byte.
    std::vector<Line> linearInput(Layer& layer, std::optional<double> padValue);
    void lookUp(const std::vector<std::vector<std::uint8_t>>& tables);

    Graph m_graph;
    std::set<std::string> m_names;
    Shape m_shape;
    Activation m_activation;
    /// The layer whose sums m_activation takes. Without one, it takes the bytes of the graph's last tensor.
    std::optional<Layer> m_sums;
    std::optional<EarlyPool> m_earlyPool;
    /// Higher bytes mean the same as this one.
    int m_topByte = 255;
};

} // namespace weedscope::qonnx
