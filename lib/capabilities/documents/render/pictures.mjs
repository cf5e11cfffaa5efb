import sharp from 'sharp';
import { Refusal } from './model.mjs';

/** @import { Picture } from './model.mjs' */

const longestSide = 2400;
const options = { limitInputPixels: 100_000_000, autoOrient: true };

sharp.block({ operation: ['VipsForeignLoad'] });
sharp.unblock({
  operation: ['Png', 'Jpeg', 'Webp', 'Nsgif', 'Svg'].map((name) => `VipsForeignLoad${name}Buffer`),
});

/**
 * Knows an image by its bytes. A photo is turned upright, scaled to fit a page, and loses its metadata.
 *
 * @param {Buffer} bytes
 * @param {string} name
 * @returns {Promise<Picture>}
 */
export async function readPicture(bytes, name) {
  try {
    const image = sharp(bytes, options);
    const { format, width, height } = await image.metadata();
    if (format === 'svg') return { type: 'svg', bytes, width, height };
    image.resize(longestSide, longestSide, { fit: 'inside', withoutEnlargement: true });
    const encoded = format === 'jpeg' ? image.jpeg({ quality: 90 }) : image.png();
    const { data, info } = await encoded.toBuffer({ resolveWithObject: true });
    return {
      type: format === 'jpeg' ? 'jpg' : 'png',
      bytes: data,
      width: info.width,
      height: info.height,
    };
  } catch (cause) {
    throw new Refusal(
      `${JSON.stringify(name)} is not a whole PNG, JPEG, GIF, WebP or SVG image of up to 100 megapixels.`,
      { cause },
    );
  }
}

/**
 * An SVG as pixels, for readers that cannot draw one. It keeps its size on the page.
 *
 * @param {Picture} picture
 * @returns {Promise<Picture & { type: 'png' | 'jpg' }>}
 */
export async function inPixels({ type, bytes, width, height }) {
  if (type !== 'svg') return { type, bytes, width, height };
  const scale = Math.min(3, longestSide / Math.max(width, height));
  const png = await sharp(bytes, { ...options, density: Math.max(1, 72 * scale) })
    .png()
    .toBuffer();
  return { type: 'png', bytes: png, width, height };
}
