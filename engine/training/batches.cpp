#include "engine/training/batches.h"

#include "engine/training/sign_products.h"
#include "engine/training/strangers.h"

#include <opencv2/imgproc.hpp>
#include <tbb/parallel_for.h>

namespace weedscope::training {
namespace {

Chance chanceAt(std::uint32_t seed, int epoch, std::int64_t place)
{
    std::array<std::uint32_t, 1> mixed{};
    std::seed_seq{seed, static_cast<std::uint32_t>(epoch), static_cast<std::uint32_t>(place)}.generate(mixed.begin(),
                                                                                                       mixed.end());
    return {std::mt19937(mixed[0])};
}

cv::Mat3b slotOf(Batch& batch, std::size_t image)
{
    return cv::Mat(batch.side, batch.side, CV_8UC3, &batch.pixels[image * batch.side * batch.side * 3]);
}

// A small set gets small batches, so that it still takes enough steps.
std::int64_t batchSizeFor(std::int64_t photos, std::int64_t wanted)
{
    return std::min(wanted, std::max<std::int64_t>(photos / 16 / quadImages * quadImages, 16));
}

} // namespace

int storedSide(const Architecture& architecture)
{
    return architecture.recipe.preprocessing == Preprocessing::Fipt ? (architecture.side * 8 + 3) / 7
                                                                    : architecture.side;
}

Batches::Batches(const PhotoSet& photos, const std::vector<std::size_t>& training, const PhotoSet& strangers,
                 const Architecture& architecture, std::uint32_t seed)
    : m_photos(photos)
    , m_strangers(strangers)
    , m_recipe(architecture.recipe)
    , m_side(architecture.side)
    , m_sideStep(architecture.sideStep())
    , m_seed(seed)
    , m_byClass(architecture.layers.back().output.channels)
    , m_size(batchSizeFor(std::ssize(training), m_recipe.batch))
    , m_perEpoch(std::max<std::int64_t>(1, std::ssize(training) / m_size))
{
    for (const std::size_t index : training)
        m_byClass[photos.labels[index]].push_back(index);
}

int Batches::sideAt(double progress) const
{
    constexpr std::array<double, 4> growAt = {0.25, 0.5, 0.8, 0.94};
    const auto eighths = 4 + std::ranges::count_if(growAt, [&](double at) { return progress > at; });
    const double side = m_side * std::max(m_recipe.smallestCrop, static_cast<double>(eighths) / 8);
    return std::min(m_side, m_sideStep * static_cast<int>(std::ceil(side / m_sideStep)));
}

std::vector<std::size_t> Batches::orderOf(int epoch) const
{
    Chance chance = chanceAt(m_seed, epoch, -1);
    const std::size_t fewest = std::ranges::max(m_byClass, {}, &std::vector<std::size_t>::size).size() / 4;
    std::vector<std::size_t> order;
    for (std::vector<std::size_t> members : m_byClass) {
        std::shuffle(members.begin(), members.end(), chance.engine);
        for (std::size_t i = 0; !members.empty() && i < std::max(fewest, members.size()); ++i)
            order.push_back(members[i % members.size()]);
    }
    std::shuffle(order.begin(), order.end(), chance.engine);
    return order;
}

Batch Batches::make(const std::vector<std::size_t>& order, int epoch, std::int64_t step, int side) const
{
    const std::size_t classes = m_byClass.size();
    Batch batch{side, std::vector<std::uint8_t>(3UL * side * side * m_size), std::vector<float>(classes * m_size),
                std::vector<std::int64_t>(m_size, -1)};
    tbb::parallel_for(std::int64_t{0}, m_size, [&](std::int64_t image) {
        const std::int64_t place = step * m_size + image;
        Chance chance = chanceAt(m_seed, epoch, place);
        const std::size_t index = order[place % order.size()];
        cv::Mat3b slot = slotOf(batch, image);
        if (chance.happens(m_recipe.strangerShare)) {
            augment(makeStranger(pictureOf(m_photos, index), m_strangers, chance), m_recipe, chance, slot);
            return;
        }
        augment(pictureOf(m_photos, index), m_recipe, chance, slot);
        const std::span<float> target = std::span(batch.targets).subspan(image * classes, classes);
        std::ranges::fill(target, m_recipe.smoothing / static_cast<double>(classes));
        double ownShare = 1;
        if (chance.happens(m_recipe.mixedShare)) {
            // A patch of another photo is pasted in, and the labels are shared by area.
            const std::size_t other = order[chance.below(order.size())];
            cv::Mat3b second(side, side);
            augment(pictureOf(m_photos, other), m_recipe, chance, second);
            const int patch = side / 4 + chance.below(side / 2);
            const cv::Rect part{chance.below(side - patch + 1), chance.below(side - patch + 1), patch, patch};
            second(part).copyTo(slot(part));
            ownShare = 1 - static_cast<double>(part.area()) / (side * side);
            target[m_photos.labels[other]] += static_cast<float>((1 - ownShare) * (1 - m_recipe.smoothing));
        } else {
            batch.labels[image] = m_photos.labels[index];
        }
        target[m_photos.labels[index]] += static_cast<float>(ownShare * (1 - m_recipe.smoothing));
    });
    return batch;
}

Batch Batches::plain(std::span<const std::size_t> indices) const
{
    Batch batch{m_side, std::vector<std::uint8_t>(3UL * m_side * m_side * indices.size()), {}, {}};
    for (std::size_t image = 0; image < indices.size(); ++image) {
        cv::resize(pictureOf(m_photos, indices[image]), slotOf(batch, image), {m_side, m_side}, 0, 0, cv::INTER_AREA);
        batch.labels.push_back(m_photos.labels[indices[image]]);
    }
    return batch;
}

} // namespace weedscope::training
