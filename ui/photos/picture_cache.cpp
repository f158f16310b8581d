#include "ui/photos/picture_cache.h"

#include "engine/core/error.h"
#include "ui/photos/cutting.h"
#include "ui/plots/drawing.h"

#include <QTimer>

namespace weedscope::ui {

PictureCache::PictureCache(int side, int capacityMiB, std::size_t backlog)
    : m_side(side)
    , m_backlog(backlog)
    , m_pictures(qsizetype{capacityMiB} << 20)
{
    // Each thread holds a decoded photo.
    m_pool.setMaxThreadCount(std::min({m_pool.maxThreadCount(), 4, static_cast<int>(backlog)}));
}

const Picture* PictureCache::find(const SurveyPhoto& photo, Box box)
{
    const QString key =
        QString::asprintf("%d %d %d ", box.x, box.y, box.width) + toQt(photo.facts.hash) + toQt(photo.file);
    if (const Picture* picture = m_pictures.object(key))
        return picture;
    if (!m_requested.contains(key)) {
        m_requested.insert(key);
        m_waiting.push_back({key, photo.file, photo.facts.hash, box});
        if (m_waiting.size() > m_backlog) {
            m_requested.remove(m_waiting.front().key);
            m_waiting.pop_front();
        }
        // After this painting, by when the photo's other tiles have been asked for too.
        QMetaObject::invokeMethod(this, &PictureCache::startNext, Qt::QueuedConnection);
    }
    return nullptr;
}

void PictureCache::startNext()
{
    while (!m_waiting.empty() && m_decoding < m_pool.maxThreadCount()) {
        const auto sharesDecoding = [newest = m_waiting.back()](const Request& each) {
            return each.file == newest.file && each.hash == newest.hash && each.box.isWhole() == newest.box.isWhole();
        };
        std::vector<Request> requests;
        std::ranges::copy_if(m_waiting, std::back_inserter(requests), sharesDecoding);
        std::erase_if(m_waiting, sharesDecoding);
        ++m_decoding;
        m_pool.start([this, requests = std::move(requests)] { decode(requests); });
    }
}

void PictureCache::decode(const std::vector<Request>& requests)
{
    std::vector<Box> boxes(requests.size());
    std::ranges::transform(requests, boxes.begin(), &Request::box);
    std::vector<QImage> images(requests.size());
    QString problem;
    try {
        images = cutPictures(requests[0].file, requests[0].hash, boxes, m_side);
    } catch (const FileError& error) {
        problem = toQt(error.reason());
    }
    QMetaObject::invokeMethod(this, [=, this] { store(requests, images, problem); }, Qt::QueuedConnection);
}

void PictureCache::store(const std::vector<Request>& requests, const std::vector<QImage>& images,
                         const QString& problem)
{
    constexpr qsizetype entryBytes = 4096;
    --m_decoding;
    for (auto image = images.begin(); const Request& request : requests) {
        m_requested.remove(request.key);
        m_pictures.insert(request.key, new Picture{*image, problem},
                          std::min(m_pictures.maxCost(), entryBytes + image->sizeInBytes()));
        ++image;
        // The drive may be plugged in again.
        if (!problem.isEmpty())
            QTimer::singleShot(5000, this, [this, key = request.key] { m_pictures.remove(key); });
    }
    startNext();
    Q_EMIT arrived();
}

} // namespace weedscope::ui
