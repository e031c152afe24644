#include "app/report/thumbnails.hpp"

#include <QBuffer>
#include <QImageReader>

#include "app/pictures/pixels.hpp"

namespace pixelbench::app {
namespace {

constexpr QSize bounds(360, 240);

}  // namespace

std::string thumbnail_text(const Image& image) {
    QBuffer png;
    thumbnail_of(image, bounds).save(&png, "png");
    return png.data().toBase64().toStdString();
}

QImage picture_of(const Thumbnail& thumbnail) {
    QBuffer png;
    png.setData(QByteArray::fromBase64(QByteArray::fromStdString(thumbnail.png_base64)));
    QImageReader reader(&png, "png");
    reader.setAutoDetectImageFormat(false);
    return reader.size().boundedTo(bounds * 4) == reader.size() ? reader.read() : QImage();
}

}  // namespace pixelbench::app
