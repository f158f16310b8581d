#pragma once

#include "engine/training/architecture.h"
#include "engine/training/photo_set.h"

namespace weedscope::training {

/// FIPT takes crops of 7/8 of a photo, so it keeps photos that much larger than the network's input.
int storedSide(const Architecture& architecture);

struct Batch {
    int side = 0;
    /// [image, y, x, 3]
    std::vector<std::uint8_t> pixels;
    /// [image, class]: the probabilities to learn. A stranger has none in any class.
    std::vector<float> targets;
    /// -1 for a stranger or a mixture, on which accuracy is not counted.
    std::vector<std::int64_t> labels;
};

/// Makes the batches of a run. Each depends only on the seed and its place. The sets must outlive this.
class Batches {
public:
    Batches(const PhotoSet& photos, const std::vector<std::size_t>& training, const PhotoSet& strangers,
            const Architecture& architecture, std::uint32_t seed);

    [[nodiscard]] std::int64_t size() const { return m_size; }
    [[nodiscard]] std::int64_t perEpoch() const { return m_perEpoch; }
    /// Small crops are cheap and teach texture; the last epochs see whole photos, as the finished model will.
    [[nodiscard]] int sideAt(double progress) const;

    /// The photos of an epoch, in their order. No class comes less than a quarter as often as the largest.
    [[nodiscard]] std::vector<std::size_t> orderOf(int epoch) const;
    [[nodiscard]] Batch make(const std::vector<std::size_t>& order, int epoch, std::int64_t step, int side) const;
    /// Photos as they are, at the network's size.
    [[nodiscard]] Batch plain(std::span<const std::size_t> indices) const;

private:
    const PhotoSet& m_photos;
    const PhotoSet& m_strangers;
    Recipe m_recipe;
    int m_side;
    int m_sideStep;
    std::uint32_t m_seed;
    std::vector<std::vector<std::size_t>> m_byClass;
    std::int64_t m_size;
    std::int64_t m_perEpoch;
};

} // namespace weedscope::training
