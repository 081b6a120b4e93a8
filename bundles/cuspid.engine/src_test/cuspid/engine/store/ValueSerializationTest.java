package cuspid.engine.store;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.Codec;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Scan;
import cuspid.engine.catalogue.ExtensionCatalogue.ValueTypeRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ValueSerializationTest {
  private sealed interface SealedValue {}

  private record EmptyValue() implements SealedValue {}

  private record NestedValue<A>(A first, SealedValue rest, SortedMap<Integer, Jaw> sorted)
      implements SealedValue {}

  private OutputDirectory outputDirectory;

  @BeforeEach
  void openDirectory(@TempDir Path root) throws IOException {
    outputDirectory = OutputDirectory.open(root);
  }

  @AfterEach
  void closeDirectory() throws IOException {
    outputDirectory.close();
  }

  @Test
  void plainValuesRoundTrip() throws IOException {
    List<Object> values =
        Arrays.asList(
            null,
            true,
            (byte) -1,
            (short) 2,
            'é',
            3,
            4L,
            -0f,
            Double.NaN,
            "🦷".repeat(40_000),
            Path.of("a/b"),
            Case.of("a"),
            Set.of(1),
            Optional.of(Jaw.LOWER),
            Optional.empty(),
            OptionalInt.of(1),
            OptionalDouble.empty(),
            new NestedValue<>(
                List.of(1), new EmptyValue(), new TreeMap<>(Map.of(36, Jaw.LOWER, 11, Jaw.UPPER))));
    assertEquals(values, roundTrip(values, ValueTypeRegistry.PLAIN));
  }

  @Test
  void mapsKeepTheirOrder() throws IOException {
    Map<String, Integer> map = new LinkedHashMap<>();
    List.of("z", "a", "m").forEach(key -> map.put(key, map.size()));
    assertEquals("{z=0, a=1, m=2}", roundTrip(map, ValueTypeRegistry.PLAIN).toString());
  }

  @Test
  void arraysOfEveryTypeRoundTrip() throws IOException {
    Object[] arrays = {
      new boolean[] {true, false},
      new byte[] {-1},
      new short[] {-2},
      new char[] {'x'},
      new Random(1).ints(20_000).toArray(),
      new long[] {1L << 40},
      new float[] {0.1f},
      new double[][] {{1}, null, {}},
      new int[][][] {{{1}}},
      new Jaw[][] {{Jaw.UPPER}},
      // The same bytes, as two array types.
      new float[10_000],
      new int[10_000]
    };
    assertArrayEquals(arrays, (Object[]) roundTrip(arrays, ValueTypeRegistry.PLAIN));
  }

  @Test
  void aMeshIsStoredOnceAndDecodedIntoSeparateArrays() throws IOException {
    var mesh = new Mesh(new float[30_000], new Random(2).ints(60_000, 0, 10_000).toArray());
    var cache = new ResultCache(outputDirectory, ValueTypeRegistry.PLAIN);
    Set<String> blobs = new HashSet<>();
    String first = cache.putValue(mesh, blobs);
    String second = cache.putValue(Scan.of(mesh), blobs);
    assertEquals(2 + 2, blobs.size());
    var reopenedCache = new ResultCache(outputDirectory, ValueTypeRegistry.PLAIN);
    var decoded = (Mesh) reopenedCache.loadValue(first);
    assertArrayEquals(mesh.faces(), decoded.faces());
    decoded.faces()[0]++;
    assertArrayEquals(mesh.faces(), ((Scan) reopenedCache.loadValue(second)).mesh().faces());
  }

  @Test
  void onlyCopiesOfOneComponentShareAnArrayWithinAValue() throws IOException {
    record Sums(float[] first, float[] second) {}
    var sums = new Sums(new float[10_000], new float[10_000]);
    var decoded = (Sums[]) roundTrip(new Sums[] {sums, sums}, ValueTypeRegistry.PLAIN);
    assertNotSame(decoded[0].first(), decoded[0].second());
    assertSame(decoded[0].first(), decoded[1].first());
  }

  @Test
  void aMapWithUnstableOrderIsStoredSorted() throws IOException {
    Map<String, Integer> unordered =
        IntStream.range(10, 40)
            .boxed()
            .collect(Collectors.toUnmodifiableMap(i -> "tooth " + i, i -> i));
    var decoded = (Map<?, ?>) roundTrip(unordered, ValueTypeRegistry.PLAIN);
    assertEquals(List.copyOf(new TreeMap<>(unordered).entrySet()), List.copyOf(decoded.entrySet()));
  }

  @Test
  void anotherClassNeedsItsCodec() throws IOException {
    BitSet bits = BitSet.valueOf(new long[] {5});
    var error = assertThrows(CuspidException.class, () -> roundTrip(bits, ValueTypeRegistry.PLAIN));
    assertTrue(error.getMessage().contains("cannot store a java.util.BitSet"));
    var codec =
        new Codec<BitSet>() {
          @Override
          public byte[] encode(BitSet value) {
            return value.toByteArray();
          }

          @Override
          public BitSet decode(byte[] bytes) {
            return BitSet.valueOf(bytes);
          }
        };
    var types =
        new ValueTypeRegistry() {
          @Override
          public Optional<Codec<?>> findCodec(Class<?> type) {
            return Optional.of(codec);
          }
        };
    assertEquals(List.of(bits), roundTrip(List.of(bits), types));
  }

  private Object roundTrip(Object value, ValueTypeRegistry types) throws IOException {
    return new ResultCache(outputDirectory, types)
        .loadValue(new ResultCache(outputDirectory, types).putValue(value, new HashSet<>()));
  }
}
