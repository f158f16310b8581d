#pragma once

#include "engine/model/facts.h"
#include "ui/session/model_list.h"

#include <QTabWidget>

class QTextBrowser;
class QTreeWidget;

namespace weedscope::ui {

/// As "163.0 M".
QString multiplyAddsText(std::int64_t count);
QString fileSizeText(qint64 bytes);

/// One model in full: the card that came with it or else one made from its provenance, and its layers.
class ModelCard : public QTabWidget {
    Q_OBJECT

public:
    ModelCard();

    void showModel(const ListedModel& model, const ModelFacts& facts);
    /// In place of a model that is not read yet, or cannot be.
    void showText(const QString& text);

private:
    void showLayers(const ModelFacts& facts);

    QTextBrowser* m_card;
    QTreeWidget* m_layers;
};

} // namespace weedscope::ui
