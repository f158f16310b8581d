#pragma once

#include "engine/power/meter.h"
#include "engine/remote/client/link.h"

namespace weedscope::remote {

/// The sensors of one of our servers. It reads them itself, so the network plays no part in the watts.
class RemoteMeter : public Meter {
public:
    RemoteMeter(std::shared_ptr<Link> link, MeterListing listing)
        : m_link(std::move(link))
        , m_listing(std::move(listing))
    {
    }

    [[nodiscard]] MeterListing listing() const override { return m_listing; }
    Sampled during(const std::function<void()>& work) override;

private:
    std::shared_ptr<Link> m_link;
    MeterListing m_listing;
};

} // namespace weedscope::remote
